// The `explore` job: searches one version, and judges the faults that it meets.
#pragma once

#include "playprobe/verify/jobs/search_job.h"

namespace playprobe {

class ExploreJob final : public SearchJob {
 public:
  ExploreJob(Version version, const JobOptions& options, Control& control)
      : SearchJob({std::move(version)}, {}, options, control) {}

 private:
  void work(bool only_search) override;
  void interpret() override;
  void search(double share);
};

}  // namespace playprobe
