#include "playprobe/verify/notes/declaring.h"

#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>

#include <algorithm>

#include "playprobe/kg/graph/triples.h"
#include "playprobe/kg/words/words.h"

namespace playprobe {
namespace {

Contrast contrast_at(const Finding& finding, std::size_t step, const Knowledge& knowledge) {
  return Contrast({knowledge.moment(kOld, finding.episodes[kOld], step),
                   knowledge.moment(kNew, finding.episodes[kNew], step)});
}

// From the same facts to the same facts, with a reward in one version alone. No timing explains it.
bool pays_one_side(const Contrast& step) {
  const auto& [was, is] = step.moments;
  const auto is_same = [](const NamedFacts& first, const NamedFacts& second) {
    return std::ranges::all_of(first, [&](const auto& fact) {
      return is_signal(fact.first) || value_in(first, fact.first) == value_in(second, fact.first);
    });
  };
  return step.gaps.size() == 1 && *step.gaps.begin() == "reward" &&
         (was.delta("reward") > 0) != (is.delta("reward") > 0) && is_same(was.before, is.before);
}

}  // namespace

std::optional<Contrast> contrast_of(const Finding& finding, const Knowledge& knowledge) {
  const std::size_t step = finding.script.actions.size();
  const auto& [was, is] = finding.episodes;
  if (finding.kind != "change" || was.steps.size() <= step || is.steps.size() <= step ||
      !finding.actions.empty() || !finding.legal.empty() || was.crash || is.crash) {
    return std::nullopt;
  }
  return contrast_at(finding, step, knowledge);
}

Keys keys_of_fault(const Finding& finding, const Knowledge& knowledge) {
  Keys keys = knowledge.words().shown_by(finding.symptom.fault.summary);
  const std::size_t step = finding.script.actions.size();
  for (const Side side : {kOld, kNew}) {
    if (finding.episodes[side].steps.size() <= step) continue;
    const Moment moment = knowledge.moment(side, finding.episodes[side], step);
    keys += moment.named;
    keys += moment.around;
    // A step that crashed changed nothing, but its rules say what it was about.
    for (const Rule& rule : knowledge.mined(side).rules_of(moment.action)) {
      if (is_purpose(rule, knowledge.restless(side)) && rule.applies(moment.before)) {
        keys += knowledge.keys_of(rule, true);
      }
    }
  }
  return keys;
}

Declarations::Declarations(const std::vector<Note>& notes, const Knowledge& knowledge)
    : knowledge_(knowledge) {
  for (std::size_t place = 0; place < notes.size(); ++place) {
    for (const Claim& claim : notes[place].claims)
      claims_.emplace_back(place, Relevance(claim, knowledge));
  }
}

Declarations::Places Declarations::where(auto wanted) const {
  Places places;
  for (const auto& [place, relevance] : claims_) {
    if (wanted(relevance)) places.insert(place);
  }
  return places;
}

Declarations::Places Declarations::covering(const Contrast& step, const std::string& fact) const {
  return where([&](const Relevance& claim) { return claim.covers(step, fact); });
}

// The notes that name one of these things, which only that side has.
Declarations::Places Declarations::introducing(Side side, const Keys& keys) const {
  return where([&](const Relevance& relevance) {
    const Claim& claim = relevance.claim();
    const bool adds = claim.kind == Claim::Kind::kAdded || claim.kind == Claim::Kind::kCanNow ||
                      claim.of_new_thing;
    const bool removes =
        claim.kind == Claim::Kind::kRemoved || claim.kind == Claim::Kind::kNoLonger;
    if (!claim.is_vague() && !(side == kNew ? adds : removes)) return false;
    return std::ranges::any_of(keys, [&](const std::string& key) {
      const bool named = relevance.names().contains(key) || relevance.subject().contains(key);
      // "Added fish" also brings raw fish and cooked fish.
      const std::string& sort = knowledge_.words().sort_of(key);
      return knowledge_.only_in(side, key) &&
             (named || (knowledge_.only_in(side, sort) &&
                        knowledge_.words().shown_by(claim.text).contains(sort)));
    });
  });
}

Declarations::Places Declarations::of_action(Side side, const std::string& action) const {
  const Keys own = knowledge_.words().shown_by(action);
  Keys keys = own;
  for (const Rule& rule : knowledge_.mined(side).rules_of(action)) {
    if (rule.effect.fact.empty() || is_purpose(rule, knowledge_.restless(side))) {
      keys += knowledge_.keys_of(rule, true);
    }
  }
  // What the shortest way to it leads through may be what it needs.
  const auto rules = knowledge_.mined(side).rules_of(action);
  if (!rules.empty()) {
    const Script& way = std::ranges::min_element(rules, simpler, &Rule::witness)->witness();
    for (const std::string& step : way.actions) {
      keys += knowledge_.words().shown_by(step);
    }
  }
  Places places = introducing(side, keys);
  // "Sand can now be smelted" has no new word, but has all of `smelt sand`.
  places.merge(where([&](const Relevance& relevance) {
    const Claim::Kind kind = relevance.claim().kind;
    const bool fits = side == kNew
                          ? kind == Claim::Kind::kAdded || kind == Claim::Kind::kCanNow
                          : kind == Claim::Kind::kRemoved || kind == Claim::Kind::kNoLonger;
    return fits && all_in(knowledge_.words().read(action), relevance.names());
  }));
  return places;
}

void Declarations::settle_actions(Finding& finding) const {
  const Side side = finding.symptom.side;
  const MinedRules& mined = knowledge_.mined(side);
  std::map<std::string, Places> by_verb;
  std::set<std::string> rest;
  const auto verb = [](const std::string& action) {
    return action.substr(0, action.find_first_of(" _"));
  };
  for (const auto& [action, tries] : mined.actions) {
    if (knowledge_.mined(other(side)).actions.contains(action)) continue;
    const Places places = of_action(side, action);
    by_verb[verb(action)].insert(places.begin(), places.end());
    if (!finding.all_actions.contains(action)) continue;
    finding.notes.insert(places.begin(), places.end());
    if (places.empty()) rest.insert(action);
  }
  Places additions;
  for (const auto& [place, claim] : claims_) additions.merge(introducing(side, claim.subject()));
  // Of a new verb, play may not have reached every use. One that it did speaks for the others.
  std::erase_if(rest, [&](const std::string& action) {
    // With none, it may well come with a new thing that play did not reach either.
    const Places& kin = by_verb[verb(action)].empty() ? additions : by_verb[verb(action)];
    const bool speaks = mined.rules_of(action).empty() && !kin.empty() &&
                        knowledge_.only_in(side, key_of(verb(action))) &&
                        (&kin != &additions || mined.actions.at(action) == 0);
    if (speaks) finding.notes.insert(kin.begin(), kin.end());
    return speaks;
  });
  if (rest.empty() || finding.notes.empty()) return;
  finding.notes.clear();
  finding.summary = fmt::format("{} action{} {}", side == kNew ? "New" : "Removed",
                                rest.size() > 1 ? "s" : "", list_names(rest));
  finding.actions = {{*rest.begin(), side == kOld}};
}

// Not what the versions would do anyway, given that they already differ.
bool Declarations::is_own_change(const Contrast& step, const std::string& fact) const {
  const auto& [was, is] = step.moments;
  if (fact == "reward") {
    return pays_one_side(step) ||
           (step.gaps.size() == 1 && was.calls == is.calls && was.text == is.text);
  }
  if (is_signal(fact)) return false;
  if (!knowledge_.mined(kOld).facts.contains(fact) ||
      !knowledge_.mined(kNew).facts.contains(fact)) {
    return true;
  }
  if (value_in(was.before, fact) != value_in(is.before, fact) && step.both_move(fact) &&
      (knowledge_.capped(kOld, was, fact) || knowledge_.capped(kNew, is, fact))) {
    return false;
  }
  return (knowledge_.surprises(kOld, is, fact) && knowledge_.is_usual(kNew, is, fact)) ||
         (knowledge_.surprises(kNew, was, fact) && knowledge_.is_usual(kOld, was, fact));
}

Declarations::Declared Declarations::rule_on(const Contrast& step) const {
  Declared declared;
  if (step.gaps.empty()) {
    declared.notes = where([&](const Relevance& claim) { return claim.covers_text(step); });
  }
  for (const Side side : {kOld, kNew}) {
    if (!step.gaps.empty()) continue;
    declared.notes.merge(introducing(side, knowledge_.words().shown_by(step.odd_lines)));
  }
  bool both_did_it = false;
  std::vector<std::string> rest;
  for (const std::string& fact : step.gaps) {
    Places places = covering(step, fact);
    both_did_it |= !places.empty() && step.both_move(fact) && step.moments[kNew].delta(fact) != 0;
    for (const Side side : {kOld, kNew}) {
      const Moment& moment = step.moments[side];
      const auto value = moment.after.find(fact);
      places.merge(introducing(
          side, knowledge_.keys_of(fact, value == moment.after.end() ? Literal() : value->second)));
    }
    if (places.empty()) rest.push_back(fact);
    declared.notes.merge(places);
  }
  // What else differs follows from what is declared, unless the deed was done in both versions.
  for (const std::string& fact : rest) {
    const bool amount = step.both_move(fact) && step.moments[kNew].delta(fact) != 0;
    const bool start = step.moments[kNew].action.empty();
    if (start ? !is_signal(fact) && !knowledge_.restless(kNew).contains(fact)
              : (declared.notes.empty() || both_did_it || amount) && is_own_change(step, fact)) {
      declared.undeclared.insert(fact);
    }
  }
  return declared;
}

// The notes that declare something that has parted the versions within so many steps.
Declarations::Places Declarations::earlier_causes(const Finding& finding, std::size_t steps) const {
  Places places;
  const auto& [was, is] = finding.episodes;
  for (std::size_t step = 0; step < std::min({steps + 1, was.steps.size(), is.steps.size()});
       ++step) {
    const Contrast contrast = contrast_at(finding, step, knowledge_);
    // A new fact that is merely there from the start has caused nothing yet.
    if (step == 0) {
      for (const std::string& fact : contrast.gaps) places.merge(covering(contrast, fact));
      continue;
    }
    if (step < steps && (!contrast.gaps.empty() || !contrast.odd_lines.empty())) {
      places.merge(rule_on(contrast).notes);
      places.merge(where([&](const Relevance& claim) {
        return !contrast.odd_lines.empty() && claim.covers_text(contrast);
      }));
    }
    for (const Side side : {kOld, kNew})
      places.merge(introducing(side, contrast.moments[side].named));
    if (!places.empty()) break;
  }
  return places;
}

// A long step's logs may part at another timing, other luck or a new thing. The rest follows from
// that, unless both versions then did a deed by different amounts.
Declarations::Places Declarations::first_causes(Contrast step) const {
  const auto was = split_at(step.moments[kOld].text, "\n");
  const auto is = split_at(step.moments[kNew].text, "\n");
  const auto [old_line, new_line] = std::ranges::mismatch(was, is);
  const Both<std::string> parting{std::string(old_line == was.end() ? "" : *old_line),
                                  std::string(new_line == is.end() ? "" : *new_line)};
  const bool by_amounts = std::ranges::any_of(step.gaps, [&](const std::string& fact) {
    return !is_signal(fact) &&
           step.moments[kOld].delta(fact) * step.moments[kNew].delta(fact) > 0 &&
           !knowledge_.restless(kNew).contains(fact);
  });
  if (parting[kOld] == parting[kNew] || by_amounts || pays_one_side(step)) return {};
  step.odd_lines = parting[kOld] + '\n' + parting[kNew];
  const Keys said = knowledge_.words().shown_by(step.odd_lines);
  Places places = where([&](const Relevance& claim) {
    if (claim.claim().of_new_thing) return false;
    if (claim.claim().measure == Claim::Measure::kTime) return overlap(claim.verb(), said);
    return claim.claim().measure == Claim::Measure::kChance && claim.covers_text(step);
  });
  for (const Side side : {kOld, kNew})
    places.merge(introducing(side, knowledge_.words().shown_by(parting[side])));
  return places;
}

void Declarations::settle_step(Finding& finding) const {
  const std::optional<Contrast> step = contrast_of(finding, knowledge_);
  if (!step) return;
  Declared declared = rule_on(*step);
  const auto& [was, is] = step->moments;
  const bool reworded = step->gaps.empty() && was.calls == is.calls &&
                        wording_of(was.text).form != wording_of(is.text).form;
  if (declared.undeclared.empty() && declared.notes.empty() && !reworded) {
    declared.notes = earlier_causes(finding, finding.script.actions.size());
    finding.after_other_change |= !declared.notes.empty();
  }
  if (declared.notes.empty() || !declared.undeclared.empty()) {
    if (Places first = first_causes(*step); !first.empty()) declared = {std::move(first), {}};
  }
  // Other blows or other odds change how much wear, healing and loot there is on the way.
  if (declared.undeclared.empty() && declared.notes.empty() &&
      !std::ranges::all_of(step->gaps, is_signal)) {
    declared.notes = where([&](const Relevance& claim) {
      using enum Claim::Measure;
      const Claim::Measure measure = claim.claim().measure;
      return (measure == kDamage || measure == kHealth || measure == kChance) &&
             !claim.claim().of_new_thing && all_in(claim.subject(), step->context);
    });
  }
  // A new creature, or other odds, shift every later draw.
  if (declared.undeclared.empty() && declared.notes.empty() && finding.by_chance) {
    declared.notes = where([&](const Relevance& claim) {
      return claim.testable() && claim.claim().measure == Claim::Measure::kChance;
    });
    for (const auto& [place, claim] : claims_) {
      if (claim.claim().kind == Claim::Kind::kAdded)
        declared.notes.merge(introducing(kNew, claim.subject()));
    }
  }
  if (declared.undeclared.empty()) {
    finding.notes = std::move(declared.notes);
  } else if (!declared.notes.empty()) {
    finding.summary += fmt::format(" (no note covers {})", fmt::join(declared.undeclared, ", "));
  }
}

void Declarations::settle(Finding& finding) const {
  if (finding.kind != "change" || claims_.empty()) return;
  const Symptom& symptom = finding.symptom;
  if (symptom.kind == Symptom::Kind::kLoneAction) {
    settle_actions(finding);
  } else if (symptom.kind == Symptom::Kind::kFault) {  // The old version's, and gone.
    const Keys keys = keys_of_fault(finding, knowledge_);
    finding.notes = where([&](const Relevance& claim) {
      const Claim::Kind kind = claim.claim().kind;
      const bool law = symptom.fault.kind == FaultKind::kInvariant;
      return (kind == Claim::Kind::kCrashFixed ||
              (law && (kind == Claim::Kind::kChanged || kind == Claim::Kind::kDoesNow ||
                       kind == Claim::Kind::kNoLonger))) &&
             claim.is_about(keys);
    });
    if (finding.notes.empty() && finding.after_other_change) {
      finding.notes = earlier_causes(finding, finding.script.actions.size());
    }
  } else if (symptom.kind == Symptom::Kind::kLegal) {
    Keys keys = knowledge_.words().shown_by(symptom.action);
    for (const Side side : {kOld, kNew}) {
      for (const Rule& rule : knowledge_.mined(side).rules_of(symptom.action)) {
        if (rule.sure()) keys += knowledge_.keys_of(rule, true);
      }
    }
    finding.notes = where([&](const Relevance& claim) { return claim.covers_legality(keys); });
    if (finding.notes.empty()) finding.notes = introducing(symptom.side, keys);
  } else {
    settle_step(finding);
  }
}

}  // namespace playprobe
