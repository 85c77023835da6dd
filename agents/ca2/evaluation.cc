#include "playprobe/agents/ca2/evaluation.h"

#include <array>
#include <cmath>

#include "playprobe/envs/batch/step.h"

namespace playprobe::ca2 {
namespace {

constexpr std::uint32_t kRandomAttempts = 4;
constexpr double kNormal = 1.96;

struct Record {
  std::vector<double> reached;  // By paper.
  double steps = 0;
  double random = 0;  // The share of random attempts that entered it.
};

double mean(const std::vector<double>& values) {
  double sum = 0;
  for (const double value : values) sum += value;
  return sum / static_cast<double>(values.size());
}

// Student's t at 97.5%.
double student(std::size_t freedom) {
  constexpr std::array kFew{12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36};
  return freedom <= kFew.size() ? kFew.at(freedom - 1)
                                : kNormal + 2.7 / static_cast<double>(freedom);
}

// Attempts on one seed share their luck, so the interval is over seeds. Where all seeds agree, that
// would claim certainty, so it is at least as wide as Wilson's over attempts.
void add_rate(const std::string& name, const std::vector<const Record*>& records, Metrics& marks) {
  std::vector<double> rates(records.front()->reached.size());
  const auto count = static_cast<double>(records.size());
  for (const Record* record : records) {
    for (std::size_t i = 0; i < rates.size(); ++i) rates[i] += record->reached[i] / count;
  }
  const auto seeds = static_cast<double>(rates.size());
  const double rate = std::min(mean(rates), 1.0);
  double squares = 0;
  for (const double each : rates) squares += (each - rate) * (each - rate);
  const double spread = student(rates.size() - 1) * std::sqrt(squares / (seeds - 1) / seeds);

  const double pull = kNormal * kNormal / (seeds * count);
  const double centre = (rate + pull / 2) / (1 + pull);
  const double half = std::sqrt(pull * rate * (1 - rate) + pull * pull / 4) / (1 + pull);
  marks[name] = rate;
  marks[name + "_low"] = std::max(std::min(rate - spread, centre - half), 0.0);
  marks[name + "_high"] = std::min(std::max(rate + spread, centre + half), 1.0);
}

}  // namespace

std::vector<Attempt> set_paper(const Model& model, std::uint32_t number) {
  const Seed seed = kFirstUnseenSeed + number;
  std::vector<Attempt> paper;
  for (std::uint32_t i = 0; i < kRandomAttempts; ++i) paper.push_back({seed, mix(seed, i)});
  for (const auto& [function, standing] : model.standings) {
    paper.push_back({seed, mix(seed, hash_text(function)), {function}});
  }
  return paper;
}

Metrics mark(const std::vector<std::vector<Attempt>>& papers) {
  // A function that only random play has met counts as missed.
  std::map<std::string, Record> records;
  const auto record_of = [&](const std::string& function) -> Record& {
    return records.try_emplace(function, Record{std::vector<double>(papers.size())}).first->second;
  };
  for (std::size_t number = 0; number < papers.size(); ++number) {
    for (const Attempt& attempt : papers[number]) {
      if (attempt.goals.empty()) {
        for (const auto& [function, step] : attempt.entered) ++record_of(function).random;
        continue;
      }
      Record& record = record_of(attempt.goals.front());
      if (attempt.arrivals.empty()) continue;
      record.reached[number] = 1;
      record.steps += attempt.arrivals.front();
    }
  }

  const auto seeds = static_cast<double>(papers.size());
  Metrics marks{{"seeds", seeds}};
  std::vector<const Record*> all;
  std::vector<const Record*> hard;
  for (auto& [function, record] : records) {
    record.random /= seeds * kRandomAttempts;
    const double success = mean(record.reached);
    marks["success/" + function] = success;
    marks["random/" + function] = record.random;
    if (success > 0) marks["steps/" + function] = record.steps / success / seeds;
    all.push_back(&record);
    if (record.random < 0.5) hard.push_back(&record);
  }
  marks["functions"] = static_cast<double>(all.size());
  marks["hard_functions"] = static_cast<double>(hard.size());
  if (hard.empty()) hard = all;
  add_rate("success_rate", hard, marks);
  add_rate("success_rate_all", all, marks);
  for (const auto& [name, some] : {std::pair("random_rate", &hard), {"random_rate_all", &all}}) {
    for (const Record* record : *some)
      marks[name] += record->random / static_cast<double>(some->size());
  }
  return marks;
}

}  // namespace playprobe::ca2
