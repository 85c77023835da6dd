#include "playprobe/verify/jobs/saves.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <utility>

#include "playprobe/envs/core/shapes.h"
#include "playprobe/verify/oracles/oracles.h"
#include "playprobe/verify/triage/faults.h"
#include "playprobe/verify/triage/shrinking.h"

namespace playprobe {
namespace {

constexpr std::uint32_t kStepsAfterLoading = 30;
constexpr std::size_t kMostSaveFindings = 6;  // For each of the two tests.

// What went wrong with the save of one state.
struct Damage {
  std::set<std::string> causes;  // The families of the facts that differ, or a fault's signature.
  Episode lead;                  // The play up to the save.
  Finding finding;
  bool later = false;     // The facts were as saved, and only play from there differs.
  bool by_reset = false;  // And how depends on the seed of the reset before the load.
};
using SaveProbe = std::function<std::optional<Damage>(const Script& lead, const EditSet& undone)>;

std::optional<std::pair<std::size_t, Fault>> first_fault(const Episode& episode, std::size_t from) {
  for (std::size_t step = from; step <= episode.length(); ++step) {
    if (const auto faults = faults_of(episode, step); !faults.empty()) return {{step, faults[0]}};
  }
  return std::nullopt;
}

void tell_of(const Fault& fault, std::string_view when, Damage& damage) {
  damage.causes = {fault.signature};
  damage.finding.summary = fmt::format("{}: {}", when, fault.summary);
  damage.finding.detail = fault.detail + "\n";
}

void tell_of(std::vector<Difference> lost, std::string_view when, Damage& damage) {
  std::vector<std::string> parts;
  for (const Difference& each : lost) {
    const auto [was, is] = contrast(each.first, each.second);
    damage.causes.insert(family_of(each.fact));
    parts.push_back(fmt::format("{} {}, was {}", each.fact, is, was));
    if (!Value::of(each.first)) damage.finding.unshown_facts.push_back(each.fact);
  }
  damage.finding.summary = fmt::format("{}: {}", when, list_few(std::move(parts), "; "));
  damage.finding.facts = std::move(lost);
}

// Whether an episode ends with what the finding's scenario expects.
bool has_facts_of(const Finding& finding, const Episode& episode) {
  const NamedFacts facts = named_facts(episode, episode.length());
  return std::ranges::all_of(finding.facts, [&](const Difference& each) {
    const auto own = facts.find(each.fact);
    return same(Value::of(each.first), own == facts.end() ? Value() : Value::of(own->second));
  });
}

class SaveTests {
 public:
  SaveTests(const TriageContext& context, const Evidence& evidence,
            const std::vector<Finding>& known)
      : context_(context), hybrids_(context.hybrids), evidence_(evidence) {
    for (const Finding& finding : known) known_faults_.insert(finding.symptom.fault.signature);
  }

  OracleResult run(const Portion& portion) {
    const SaveProbe reloading = std::bind_front(&SaveTests::reload, this);
    const SaveProbe upgrading = std::bind_front(&SaveTests::upgrade, this);
    constexpr std::size_t kLeastStates = 12;
    const Stopwatch stopwatch;
    Both<std::vector<Damage>> reloads;
    std::vector<Damage> upgrades;
    for (std::size_t state = 0;
         (state < kLeastStates || portion.spent(stopwatch.seconds(), steps_) < 0.5) &&
         (state == 0 || !context_.out_of_time());
         ++state) {
      keep(reload(state_to_save(kNew, state), {}), reloads[kNew]);
      if (!hybrids_.comparing()) continue;
      const Script lead = state_to_save(kOld, state);
      keep(reload(lead, hybrids_.old()), reloads[kOld]);
      keep(upgrade(lead, {}), upgrades);
    }

    if (saves_[kNew] == 0 && reloads[kNew].empty() && upgrades.empty())
      throw Error("the new version wrote no save, so none was tested");
    OracleResult result;
    const auto add = [&](std::optional<Finding> finding) {
      if (finding) result.findings.push_back(*std::move(finding));
    };
    for (const Damage& damage : upgrades) {
      if (!context_.out_of_time() || result.findings.empty())
        add(judge(damage, upgrading, portion));
    }
    const bool by_reset = std::ranges::any_of(reloads[kNew], &Damage::by_reset);
    for (Damage& damage : reloads[kNew]) {
      damage.by_reset = damage.later && by_reset;
      add(judge_reload(std::move(damage), reloading, reloads[kOld], portion));
    }
    if (hybrids_.comparing() && saves_[kOld] == 0) {
      result.doubt = "No old save was loaded, as the old version wrote none.";
    } else if (by_reset && result.findings.empty()) {
      result.doubt =
          "Play after a load depends on the reset before it, as if chance were not saved. So only "
          "the facts just after a load were compared.";
    }
    return result;
  }

 private:
  // Search's deepest play and random play take turns. A lost fact shows only if it is not as at a
  // reset, so the state is the one with the most such facts that no save has had yet.
  Script state_to_save(Side side, std::size_t number) {
    constexpr std::size_t kLengths = 9;
    const std::vector<Script>& landmarks = evidence_.landmarks[side];
    const bool one_seed = hybrids_.slow_resets() && !landmarks.empty();
    PlayRequest request{.script = {one_seed ? landmarks[0].seed : static_cast<Seed>(number), {}},
                        .random_steps = (1U << (number / 2 % kLengths)) - 1,
                        .policy_seed = number};
    if (number % 2 == 1 && number / 2 < landmarks.size())
      request.script = landmarks[landmarks.size() - 1 - number / 2];
    const Episode episode = play(side == kNew ? EditSet() : hybrids_.old(), request).episode;
    std::set<std::string> most;
    std::size_t best = 0;
    std::vector<FactChange> changes;
    for (std::size_t step = 1; step + (episode.crash ? 1 : 0) <= episode.length(); ++step) {
      const Facts& facts = episode.steps[step].facts;
      if (facts[kDone] || facts[kTruncated]) break;
      std::set<std::string> news;
      facts.changes_since(episode.steps[0].facts, changes);
      for (const FactChange& change : changes) {
        const std::string& name = episode.fact_names[change.id];
        if (!saved_facts_[side].contains(name)) news.insert(name);
      }
      if (news.size() < most.size()) continue;
      most = std::move(news);
      best = step;
    }
    saved_facts_[side].merge(most);
    return prefix(script_of(episode), best);
  }

  static void keep(std::optional<Damage> damage, std::vector<Damage>& all) {
    if (!damage || all.size() == kMostSaveFindings) return;
    std::set<std::string> news = damage->causes;
    for (const Damage& earlier : all) {
      if (earlier.later && damage->later && earlier.by_reset >= damage->by_reset) return;
      if (earlier.later != damage->later || earlier.by_reset != damage->by_reset) continue;
      for (const std::string& cause : earlier.causes) news.erase(cause);
    }
    if (news.empty()) return;
    damage->causes = std::move(news);
    all.push_back(*std::move(damage));
  }

  Played play(const EditSet& undone, const PlayRequest& request) {
    Played played = hybrids_.play(undone, request);
    if (broken(played) && (undone.empty() || undone == hybrids_.old()))
      throw Error(played.episode.crash->detail);
    steps_ += cost_of(played);
    return played;
  }

  std::optional<Damage> reload(const Script& lead, const EditSet& undone) {
    Damage damage{.lead = play(undone, {.script = lead, .skip_unavailable = true}).episode};
    if (damage.lead.crash) return std::nullopt;
    const auto at = static_cast<std::uint32_t>(damage.lead.length());
    PlayRequest request{.script = script_of(damage.lead), .writes_save = true};
    if (const Played saving = play(undone, request); saving.saved) {
      ++saves_[undone.empty() ? kNew : kOld];
    } else if (!saving.episode.crash) {
      return std::nullopt;
    }
    request = {.script = request.script, .random_steps = kStepsAfterLoading};
    const Episode plain = play(undone, request).episode;
    request = {.script = prefix(script_of(plain), plain.length() - (plain.crash ? 1 : 0)),
               .reload_after = at};
    const Episode loaded = play(undone, request).episode;
    damage.finding.reload_after = at;
    damage.finding.other_invariants = other_invariants({plain, {}}, {});

    for (std::size_t step = std::min<std::size_t>(at, loaded.length()); step <= loaded.length();
         ++step) {
      damage.finding.script = prefix(request.script, std::max<std::size_t>(step, at));
      const std::string when =
          step <= at ? "After saving and loading"
                     : fmt::format("`{}`, after saving and loading", plain.steps[step].action);
      const std::vector<Fault> faults = faults_of(loaded, step);
      std::vector<Difference> lost = differences(plain, step, loaded, step);
      const bool fails = !faults.empty() && !shared(faults[0], faults_of(plain, step));
      if (!fails && lost.empty()) continue;
      damage.later = step > at;
      damage.by_reset = damage.later && depends_on_reset(request, loaded, undone);
      fails ? tell_of(faults[0], when, damage) : tell_of(std::move(lost), when, damage);
      if (!damage.later) return damage;
      // A fact that later play moves another way is not one that the save has lost.
      for (const std::string& cause : std::exchange(damage.causes, {}))
        damage.causes.insert("later " + cause);
      return damage;
    }
    return std::nullopt;
  }

  bool depends_on_reset(PlayRequest request, const Episode& loaded, const EditSet& undone) {
    constexpr std::uint64_t kOtherSeeds = 12;
    for (request.policy_seed = 1; request.policy_seed <= kOtherSeeds; ++request.policy_seed) {
      if (mismatch(loaded, play(undone, request).episode)) return true;
    }
    return false;
  }

  std::optional<Damage> upgrade(const Script& lead, const EditSet& undone) {
    const Played saving =
        play(hybrids_.old(), {.script = lead, .skip_unavailable = true, .writes_save = true});
    if (!saving.saved) return std::nullopt;
    Damage damage{.lead = saving.episode};
    PlayRequest request{.script = {lead.seed + 1, {}}, .saved = saving.saved};
    const Episode was = play(hybrids_.old(), request).episode;
    if (was.crash) return std::nullopt;
    request.random_steps = kStepsAfterLoading;
    const Episode is = play(undone, request).episode;
    damage.finding.saved = saving.saved;
    damage.finding.script = request.script;
    damage.finding.other_invariants = other_invariants({was, {}}, {});

    const auto fault = first_fault(is, 0);
    if (fault && fault->first == 0 && !shared(fault->second, faults_of(was, 0))) {
      tell_of(fault->second, "An old save does not load", damage);
      return damage;
    }
    // What only one version shows cannot be compared, nor what the old one does not keep itself.
    std::vector<Difference> lost = differences(was, 0, is, 0);
    const auto unkept = differences(saving.episode, saving.episode.length(), was, 0);
    std::erase_if(lost, [&](const Difference& each) {
      const bool is_old = std::ranges::count(was.fact_names, each.fact) > 0;
      const bool is_new = evidence_.coverage[kNew].facts.contains(each.fact) ||
                          std::ranges::count(is.fact_names, each.fact) > 0 ||
                          each.fact.find('.') != std::string::npos;
      return !is_old || !is_new || each.fact == "reward" ||
             std::ranges::count(unkept, each.fact, &Difference::fact) > 0;
    });
    if (!lost.empty()) {
      tell_of(std::move(lost), "An old save loads differently", damage);
      return damage;
    }
    if (!fault || fault->first == 0 || known_faults_.contains(fault->second.signature))
      return std::nullopt;
    request = {.script = prefix(script_of(is), fault->first), .saved = saving.saved};
    if (first_fault(play(hybrids_.old(), request).episode, 1)) return std::nullopt;
    damage.finding.script = request.script;
    tell_of(fault->second, "Play from an old save fails", damage);
    return damage;
  }

  // Many games leave their generator out of a save, and their players' luck then differs by right.
  // So damage `by_reset` counts only if an edit has brought it about.
  std::optional<Finding> judge_reload(Damage damage, const SaveProbe& probe,
                                      std::vector<Damage> of_old, const Portion& portion) {
    if (hybrids_.comparing()) {
      if (auto same_state = probe(script_of(damage.lead), hybrids_.old()))
        of_old.push_back(*std::move(same_state));
    }
    const bool by_reset = damage.by_reset;
    const bool later = damage.later;
    const bool was_by_reset = std::ranges::any_of(of_old, &Damage::by_reset);
    if ((later && was_by_reset) || (by_reset && !hybrids_.comparing())) return std::nullopt;
    std::set<std::string> news = damage.causes;
    for (const Damage& old : of_old) {
      for (const std::string& cause : old.causes) news.erase(cause);
    }
    if (!news.empty()) damage.causes = news;
    std::optional<Finding> judged = judge(damage, probe, portion, news.empty());
    if (!judged || judged->edits.empty()) return by_reset ? std::nullopt : judged;
    Finding& finding = *judged;
    const PlayRequest request{.script = finding.script, .reload_after = finding.reload_after};
    const Episode was = play(hybrids_.old(), request).episode;
    finding.needs_undo =
        was.crash || was.length() < finding.script.actions.size() || !has_facts_of(finding, was);
    return judged;
  }

  bool shows_afresh(const Finding& finding) {
    const PlayRequest request{
        .script = finding.script, .saved = finding.saved, .reload_after = finding.reload_after};
    const Episode episode = hybrids_.play_fresh({}, request).episode;
    return finding.facts.empty() ? first_fault(episode, 0).has_value()
                                 : !has_facts_of(finding, episode);
  }

  std::optional<Finding> judge(const Damage& damage, const SaveProbe& probe, const Portion& portion,
                               bool in_both = false) {
    const std::set<std::string> causes = damage.causes;
    const auto shown = [&](const Script& lead, const EditSet& undone) {
      std::optional<Damage> own = probe(lead, undone);
      const auto is_cause = [&](const std::string& cause) { return causes.contains(cause); };
      return own && std::ranges::any_of(own->causes, is_cause) ? own : std::nullopt;
    };
    const Stopwatch stopwatch;
    const std::uint64_t steps = steps_;
    const Script lead = shrink_on(
        hybrids_, script_of(damage.lead), damage.lead,
        [&] { return portion.spent(stopwatch.seconds(), (steps_ - steps) / 10) > 0.2; },
        [&](const Script& candidate) -> std::optional<Episode> {
          auto own = shown(candidate, {});
          return own ? std::optional(std::move(own->lead)) : std::nullopt;
        });
    Finding finding = shown(lead, {}).value_or(damage).finding;
    if (!shows_afresh(finding)) return std::nullopt;
    finding.kind = "save";
    finding.in_both = in_both;
    finding.id = short_id(mix(hash_text(*causes.begin()), finding.saved ? 1 : 0));
    if (finding.saved) {
      finding.detail += fmt::format("The old version saved it on seed {}, after: {}\n", lead.seed,
                                    lead.actions.empty() ? "no step" : list_few(lead.actions));
    }
    if (in_both || !hybrids_.comparing()) return finding;
    // A hybrid that fails in another way has not mended it.
    const auto mends = [&](const EditSet& undone) {
      const std::optional<Damage> own = probe(lead, undone);
      if (!own) return !broken(play(undone, {.script = {lead.seed, {}}}));
      return !own->finding.facts.empty() &&
             std::ranges::none_of(own->causes,
                                  [&](const auto& cause) { return causes.contains(cause); });
    };
    const auto known = std::ranges::find_if(blamed_, mends);
    finding.edits = known != blamed_.end() ? *known : blame(context_, lead, mends);
    if (!finding.edits.empty()) blamed_.insert(finding.edits);
    return finding;
  }

  const TriageContext& context_;
  Hybrids& hybrids_;
  const Evidence& evidence_;
  std::set<std::string> known_faults_;
  std::set<EditSet> blamed_;  // One edit often breaks many saves, so these are tried first.
  Both<std::uint64_t> saves_{};
  Both<std::set<std::string>> saved_facts_;
  std::uint64_t steps_ = 0;
};

}  // namespace

OracleResult find_broken_saves(const TriageContext& context, const Evidence& evidence,
                               const std::vector<Finding>& known, const Portion& portion) {
  return SaveTests(context, evidence, known).run(portion);
}

}  // namespace playprobe
