#include "playprobe/agents/ca2/hindsight.h"

#include <cmath>
#include <utility>

namespace playprobe::ca2 {
namespace {

constexpr float kMeantShare = 0.8F;
constexpr float kToldShare = 0.7F;
// Later demonstrations are shorter, and nearer to the mistakes that the policy makes now.
constexpr float kLateShare = 0.5F;
constexpr std::size_t kLatePart = 3;

}  // namespace

void Hindsight::catch_up(Model& model) {
  const auto enter = [](const Names& names, Names& table, std::vector<std::uint32_t>& rows) {
    for (std::uint32_t id = rows.size(); id < names.size(); ++id) table.intern(names[id]);
    translate(names.all(), table, rows);
  };
  enter(data_.functions(), model.functions, function_rows_);
  enter(data_.actions(), model.actions, action_rows_);
  leads_.resize(function_rows_.size());
  while (indexed_ < data_.episodes().size()) index(indexed_++, model);

  weights_.clear();
  double sum = 0;
  for (std::uint32_t id = 0; id < leads_.size(); ++id) {
    const std::size_t count = leads_[id].meant.size() + leads_[id].passing.size();
    if (count > 0) {
      Standing& standing = model.standings[data_.functions()[id]];
      standing.demonstrations = leads_[id].meant.size();
      const double plenty = std::min(std::sqrt(static_cast<double>(count) / 16), 1.0);
      sum += std::pow(standing.length, 0.7) * (1.3 - standing.success) * plenty;
    }
    weights_.push_back(sum);
  }
}

void Hindsight::index(std::uint32_t number, Model& model) {
  const Dataset::EpisodeRow& episode = data_.episodes()[number];
  const auto steps = data_.steps(episode);
  std::vector<bool> entered(leads_.size());
  for (std::uint32_t step = episode.start; step < episode.steps; ++step) {
    learn_features(data_.sight(steps[step]).readings, model.features);
    for (const Call& call : data_.calls(steps[step])) {
      if (entered[call.function]) continue;
      entered[call.function] = true;
      const Lead lead{number, episode.start, step};
      Leads& leads = leads_[call.function];
      if (std::cmp_not_equal(call.function, episode.goal)) {
        leads.passing.push_back(lead);
        continue;
      }
      leads.meant.push_back(lead);
      float& length = model.standings[data_.functions()[episode.goal]].length;
      length += (static_cast<float>(lead.length()) - length) /
                std::min(static_cast<float>(leads.meant.size()), 20.0F);
    }
  }
  taught_steps_ += episode.steps - episode.start;
}

Hindsight::Lead Hindsight::choose(const Leads& leads, Random& random) {
  const bool meant = leads.passing.empty() || (!leads.meant.empty() && random.chance(kMeantShare));
  const std::span<const Lead> all = meant ? leads.meant : leads.passing;
  const auto pool = random.chance(kLateShare) ? all.last(all.size() / kLatePart + 1) : all;
  if (meant) return random.one_of(pool);
  // Most steps on the way to another goal do nothing for this one.
  const Lead& one = random.one_of(pool);
  const Lead& other = random.one_of(pool);
  return one.length() <= other.length() ? one : other;
}

void Hindsight::draw(const Model& model, const Options& options, std::uint32_t steps,
                     Random& random, GoalBatch& batch) const {
  batch = {.row_length = 2 * options.context};
  InputWriter writer(model, options, batch.moments, random);
  for (std::int64_t stretch = 0;; ++stretch) {
    const auto filled = static_cast<std::uint32_t>(batch.actions.size());
    if (filled >= steps && filled % batch.row_length == 0) return;
    const double drawn = random.fraction() * weights_.back();
    const auto goal = std::ranges::upper_bound(weights_, drawn) - weights_.begin();
    const Lead lead = choose(leads_[goal], random);
    // The stretch may hang over either end, so that every step is as likely to be in it.
    const std::uint32_t room = batch.row_length - filled % batch.row_length;
    const std::uint32_t end = lead.from + 1 + random.below(lead.length() + room - 1);
    const auto rows = data_.steps(data_.episodes()[lead.episode]);
    const float told = random.chance(kToldShare) ? 1 : 0;
    for (std::uint32_t step = std::max(end, lead.from + room) - room;
         step < std::min(end, lead.last + 1); ++step) {
      writer.add(function_rows_[goal], step == 0 ? 0 : action_rows_[rows[step - 1].action],
                 data_.sight(rows[step]),
                 step == 0 ? std::span<const Call>() : data_.calls(rows[step - 1]), function_rows_);
      batch.stretches.push_back(stretch);
      batch.actions.push_back(action_rows_[rows[step].action]);
      batch.steps_to_go.push_back(lead.last - step + 1);
      batch.told.push_back(told);
    }
  }
}

}  // namespace playprobe::ca2
