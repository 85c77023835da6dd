#include "playprobe/verify/hunt.h"

#include "playprobe/verify/jobs/check.h"
#include "playprobe/verify/jobs/explore.h"

namespace playprobe {
namespace {

std::unique_ptr<SearchJob> job_for(std::vector<Version> versions, std::optional<Update> update,
                                   const JobOptions& options, Control& control) {
  if (versions.size() == 1)
    return std::make_unique<ExploreJob>(std::move(versions.front()), options, control);
  if (!update)
    update = {{{.opaque = true, .always_runs = true}},
              [old = versions.front()](const EditSet&) { return old; }};
  return std::make_unique<CheckJob>(std::move(versions), *std::move(update), options, control);
}

}  // namespace

HuntResult hunt(std::vector<Version> versions, const JobOptions& options, Control& control,
                const std::vector<Haul>& hauls, std::optional<Update> update) {
  return job_for(std::move(versions), std::move(update), options, control)->run(hauls);
}

Haul scout(std::vector<Version> versions, const JobOptions& options, Control& control,
           const std::vector<Haul>& hauls) {
  return job_for(std::move(versions), Update(), options, control)->scout(hauls);
}

}  // namespace playprobe
