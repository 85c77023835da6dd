#include "playprobe/verify/notes/knowledge.h"

#include <algorithm>
#include <cmath>

#include "playprobe/kg/graph/triples.h"
#include "playprobe/kg/words/words.h"

namespace playprobe {
namespace {

// Below this a rule's conditions are too rough to say where it cannot apply.
constexpr double kExactChance = 0.9;

// An effect with so many amounts has no amount to speak of.
constexpr std::size_t kManyAmounts = 5;
constexpr std::uint32_t kFewestToRuleOut = 6;

// The functions with a line, or else a call, that ran on this step and on few before it.
std::set<std::string> seldom_run(const Episode& episode, std::size_t step) {
  const bool by_line = !episode.steps[step].trace.lines.empty();
  const auto places = [&](std::size_t i) {
    const Trace& trace = episode.steps[i].trace;
    const auto& list = by_line ? trace.lines : trace.calls;
    return std::set(list.begin(), list.end());
  };
  std::map<std::uint32_t, std::size_t> earlier;
  for (std::size_t i = 1; i < step; ++i) {
    for (const std::uint32_t place : places(i)) ++earlier[place];
  }
  std::set<std::string> names;
  for (const std::uint32_t place : places(step)) {
    if (earlier[place] * 10 > step) continue;
    const FunctionId function =
        by_line ? episode.lines[place].function : episode.call_paths[place].function;
    names.insert(episode.functions[function].name);
  }
  return names;
}

}  // namespace

bool is_signal(const std::string& fact) {
  return fact == "reward" || fact == "done" || fact == "truncated";
}

bool about_equal(double a, double b) { return same(Value::real(a), Value::real(b)); }

bool Moment::moves(const std::string& fact) const {
  return moved(value_in(before, fact), value_in(after, fact));
}

double Moment::delta(const std::string& fact) const {
  const Value from = value_in(before, fact);
  const Value to = value_in(after, fact);
  return from.is_text() || to.is_text() ? 0 : to.number() - from.number();
}

Contrast::Contrast(Both<Moment> both) : moments(std::move(both)) {
  const auto& [was, is] = moments;
  for (const NamedFacts* facts : {&was.before, &was.after, &is.before, &is.after}) {
    for (const auto& [fact, value] : *facts) {
      const bool differs = std::holds_alternative<std::string>(value)
                               ? value_in(was.after, fact) != value_in(is.after, fact) &&
                                     (was.moves(fact) || is.moves(fact))
                               : !about_equal(was.delta(fact), is.delta(fact));
      if (differs) gaps.insert(fact);
    }
  }
  for (const Side side : {kOld, kNew}) {
    named += moments[side].named;
    context += moments[side].around;
    const auto theirs = split_at(moments[other(side)].text, "\n");
    const auto ours = split_at(moments[side].text, "\n");
    for (const std::string_view line : ours) {
      if (std::ranges::count(ours, line) > std::ranges::count(theirs, line))
        (odd_lines += line) += '\n';
    }
  }
  context += named;
}

Knowledge::Knowledge(Both<MinedRules> both) : mined_(std::move(both)) {
  for (const MinedRules& mined : mined_) {
    for (const auto& [action, tries] : mined.actions) words_.add_action(action);
  }
  for (const MinedRules& mined : mined_) words_.add(mined);
  for (const Side side : {kOld, kNew}) {
    const MinedRules& mined = mined_[side];
    for (const auto& [action, tries] : mined.actions) shown_[side] += words_.read(action);
    for (const auto& [fact, range] : mined.facts) shown_[side] += words_.shown_by(fact);
    for (const std::string& value : mined.values) shown_[side] += words_.shown_by(value);
    for (const auto& [line, witness] : mined.lines) shown_[side] += words_.read(line);
  }
}

bool Knowledge::only_in(Side side, const std::string& key) const {
  return shown_[side].contains(key) && !shown_[other(side)].contains(key);
}

Keys Knowledge::keys_of(const std::string& fact, const Literal& value) const {
  Keys keys = words_.shown_by(fact);
  if (const auto* text = std::get_if<std::string>(&value)) keys += words_.shown_by(*text);
  return keys;
}

Keys Knowledge::keys_of(const Rule& rule, bool needs) const {
  Keys keys = words_.shown_by(rule.action);
  keys += keys_of(rule.effect.fact, rule.effect.value);
  for (const Change& change : rule.with) {
    if (needs || change.amount() >= 0) keys += keys_of(change.fact, change.value);
  }
  for (const Condition& need : rule.needs) {
    if (need.test == Test::kIs || (needs && need.test == Test::kAtLeast)) {
      keys += keys_of(need.fact, need.value);
    }
  }
  return keys;
}

Keys Knowledge::subject(const std::string& phrase) const {
  const Keys keys = words_.read(phrase);
  return words_.knows_all(phrase) ? keys : words_.names_among(keys);
}

Moment Knowledge::moment(Side side, const Episode& episode, std::size_t step) const {
  const Step& played = episode.steps[step];
  Moment moment{played.action, step > 0 ? named_facts(episode, step - 1) : NamedFacts(),
                named_facts(episode, step), played.text, played.calls};
  moment.before.erase("reward");
  moment.named = words_.shown_by(moment.action);
  moment.named += words_.shown_by(moment.text);
  for (const NamedFacts* facts : {&moment.before, &moment.after}) {
    for (const auto& [fact, value] : *facts) {
      const bool text = std::holds_alternative<std::string>(value);
      if (moment.moves(fact)) {
        (mined_[side].restless.contains(fact) ? moment.around : moment.named) +=
            keys_of(fact, value);
      }
      if (facts == &moment.after) continue;
      moment.held += keys_of(fact, value);
      if (text) moment.around += keys_of({}, value);
    }
  }
  for (const Rule& rule : mined_[side].rules_of(moment.action)) {
    if (is_purpose(rule, mined_[side].restless) && moment.moves(rule.effect.fact) &&
        rule.applies(moment.before)) {
      moment.around += keys_of(rule, true);
    }
  }
  for (const std::string& function : seldom_run(episode, step)) {
    moment.around += words_.shown_by(function);
  }
  return moment;
}

bool Knowledge::surprises(Side side, const Moment& moment, const std::string& fact) const {
  const auto after = moment.after.find(fact);
  const bool text =
      value_in(moment.before, fact).is_text() || value_in(moment.after, fact).is_text();
  const Change change{fact, !text                         ? Literal(moment.delta(fact))
                            : after == moment.after.end() ? Literal("")
                                                          : after->second};
  const bool restless = mined_[side].restless.contains(fact);
  bool foreseen = false;
  bool ruled_out = false;
  for (const Rule& rule : mined_[side].rules_of(moment.action)) {
    if (rule.effect.fact != fact) continue;
    const bool applies = rule.applies(moment.before);
    if (!moment.moves(fact) || !rule.effect.like(change)) {
      ruled_out |= applies && rule.sure() && rule.hits >= kFewestToRuleOut;
    } else if (applies || rule.chance() < kExactChance) {
      foreseen |= rule.gives(change.amount()) || rule.amounts.size() >= kManyAmounts ||
                  (restless && !rule.sure()) ||
                  (capped(side, moment, fact) &&
                   std::abs(change.amount()) < std::abs(rule.effect.amount()));
    }
  }
  return !foreseen && (ruled_out || (moment.moves(fact) && !restless));
}

bool Knowledge::is_usual(Side side, const Moment& moment, const std::string& fact) const {
  bool expected = false;
  for (const Rule& rule : mined_[side].rules_of(moment.action)) {
    if (rule.effect.fact != fact || !rule.applies(moment.before) || rule.chance() < kReliableChance)
      continue;
    expected = true;
    const bool done = rule.effect.is_text()
                          ? value_in(moment.after, fact) == rule_value(rule.effect.value)
                          : about_equal(rule.effect.amount(), moment.delta(fact));
    if (done) return true;
  }
  return !expected && !moment.moves(fact);
}

bool Knowledge::capped(Side side, const Moment& moment, const std::string& fact) const {
  const auto range = mined_[side].facts.find(fact);
  const Value after = value_in(moment.after, fact);
  if (range == mined_[side].facts.end() || after.is_text() || is_signal(fact)) return false;
  return moment.delta(fact) > 0 ? after.number() >= range->second.highest
                                : after.number() <= range->second.lowest;
}

}  // namespace playprobe
