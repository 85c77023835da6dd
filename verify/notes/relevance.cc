#include "playprobe/verify/notes/relevance.h"

#include <algorithm>
#include <cmath>

#include "playprobe/kg/words/words.h"

namespace playprobe {
namespace {

using Measure = Claim::Measure;

Keys keys_in(std::string_view text) {
  Keys keys;
  for (const std::string& word : words_of(text)) keys.insert(key_of(word));
  return keys;
}

}  // namespace

Relevance::Relevance(const Claim& claim, const Knowledge& knowledge)
    : claim_(claim),
      knowledge_(knowledge),
      subject_(knowledge.subject(claim.subject)),
      object_(knowledge.subject(claim.object)),
      verb_(knowledge.words().read(claim.verb)),
      names_(knowledge.words().names_among(knowledge.words().read(claim.text))),
      fact_names_(keys_in(claim.fact_names)),
      cosmetic_(claim.kind != Claim::Kind::kCrashFixed && claim.measure == Measure::kNone &&
                knowledge.words().names_among(keys_in(claim.looks)) != keys_in(claim.looks)) {}

bool Relevance::has_its_measure(const std::string& fact) const {
  return overlap(keys_in(fact), fact_names_);
}

bool Relevance::is_about(const Keys& keys) const {
  const auto found = static_cast<std::size_t>(
      std::ranges::count_if(names_, [&](const std::string& key) { return keys.contains(key); }));
  return names_.empty() ? all_in(subject_, keys) : found * 3 >= names_.size() * 2;
}

bool Relevance::names_unit_of(const std::string& fact) const {
  return all_in(object_, knowledge_.words().shown_by(fact));
}

bool Relevance::may_be_done_by(const std::string& action) const {
  const std::string verb = key_of(claim_.verb);
  return !knowledge_.words().is_verb(verb) || keys_in(action).contains(verb);
}

bool Relevance::says(double was, double is) const {
  return claim_.is && about_equal(*claim_.is, is) && (!claim_.was || about_equal(*claim_.was, was));
}

bool Relevance::measures(const std::string& fact, double amount) const {
  const Measure measure = claim_.measure;
  if (fact == "reward") return measure == Measure::kPay || claim_.of_score;
  if (is_signal(fact) || amount == 0) return false;
  if ((measure == Measure::kCost || measure == Measure::kDamage) && amount > 0) return false;
  if ((measure == Measure::kGain || measure == Measure::kPay) && amount < 0) return false;
  if (names_unit_of(fact)) return true;
  // A unit that is another fact rules this one out. One that the game lacks may be a synonym.
  for (const auto& [other, range] : knowledge_.mined(kNew).facts) {
    if (!object_.empty() && names_unit_of(other)) return false;
  }
  const bool own = all_in(subject_, knowledge_.words().shown_by(fact));
  switch (measure) {
    case Measure::kCost:
      return !own;
    case Measure::kGain:
      return true;
    case Measure::kDamage:
    case Measure::kHealth:
    case Measure::kPay:
      return has_its_measure(fact);
    default:
      return own;
  }
}

bool Relevance::has_verb(const Contrast& step) const {
  if (verb_.empty()) return true;
  Keys keys = knowledge_.words().shown_by(step.odd_lines + step.moments[kNew].action);
  for (const Moment& moment : step.moments) {
    for (const std::string& fact : step.gaps) {
      const auto value = moment.after.find(fact);
      keys += knowledge_.keys_of(fact, value == moment.after.end() ? Literal() : value->second);
    }
  }
  return overlap(verb_, keys);
}

// Many games charge a little for each tick, so a quicker deed pays a few of those more.
bool Relevance::is_time_lost(const Contrast& step) const {
  double tick = 0;
  for (const Rule& rule : knowledge_.mined(kNew).rules) {
    for (const Amount& amount : rule.amounts) {
      if (rule.effect.fact == "reward" && amount.size < 0 && (tick == 0 || -amount.size < tick)) {
        tick = -amount.size;
      }
    }
  }
  const double ticks = claim_.was && claim_.is ? std::abs(*claim_.is - *claim_.was) : 10;
  const double gap = step.moments[kNew].delta("reward") - step.moments[kOld].delta("reward");
  return std::abs(gap) <= 1.001 * tick * ticks;
}

// A price explains a refusal only where there was too little to pay it.
bool Relevance::explains_refusal(const Contrast& step, const std::string& fact) const {
  const Side side = step.moments[kOld].moves(fact) ? kNew : kOld;
  const Moment& refused = step.moments[side];
  const bool idle = std::ranges::none_of(
      step.gaps, [&](const std::string& gap) { return !is_signal(gap) && refused.moves(gap); });
  const Value stock = value_in(refused.before, fact);
  double price = 0;
  for (const Rule& rule : knowledge_.mined(side).rules_of(refused.action)) {
    if (rule.effect.fact == fact && rule.sure()) price = std::max(price, -rule.effect.amount());
  }
  return !idle || price == 0 || stock.is_text() || stock.number() < price;
}

// The new version did nothing, and had less than the note's price of the note's unit.
bool Relevance::is_unaffordable(const Contrast& step) const {
  const Moment& is = step.moments[kNew];
  if (!claim_.is || object_.empty() || !all_in(subject_, step.moments[kOld].named) ||
      std::ranges::any_of(step.gaps, [&](auto& gap) { return !is_signal(gap) && is.moves(gap); })) {
    return false;
  }
  return std::ranges::none_of(is.before, [&](const auto& entry) {
    const Value stock = Value::of(entry.second);
    return names_unit_of(entry.first) && !stock.is_text() && stock.number() >= *claim_.is;
  });
}

// For a note that does not say what kind of change it is.
bool Relevance::covers_vaguely(const Contrast& step, const std::string& fact,
                               const Keys& gap) const {
  if (fact == "reward") return claim_.of_score;
  // "Wheat now sways in the wind" is about nothing that the game's facts or actions know.
  if (!claim_.verb.empty() && verb_.empty() && knowledge_.words().read(claim_.text).size() == 1)
    return false;
  if (claim_.of_speed && step.both_move(fact) && step.moments[kNew].delta(fact) != 0 &&
      !knowledge_.restless(kNew).contains(fact)) {
    return false;
  }
  const Keys action = knowledge_.words().read(step.moments[kNew].action);
  if (action.size() > 1 && action == names_) return true;
  if (names_.size() == 1 && all_in(names_, step.named)) return true;
  return overlap(names_, gap) && (is_about(step.context) || names_.size() > 1);
}

bool Relevance::number_covers(const Contrast& step, const std::string& fact) const {
  const auto& [was, is] = step.moments;
  const bool exact = claim_.was && says(std::abs(was.delta(fact)), std::abs(is.delta(fact)));
  const bool measured = measures(fact, was.delta(fact)) || measures(fact, is.delta(fact));
  switch (claim_.measure) {
    case Measure::kCost:
      return (measured && (step.both_move(fact) || explains_refusal(step, fact))) ||
             is_unaffordable(step);
    case Measure::kGain:
    case Measure::kPay:
      return measured;
    case Measure::kTime:
      if (fact == "reward") return has_verb(step) && is_time_lost(step);
      // A fact that counts the time shows just the note's difference, whatever the action.
      if (claim_.was && claim_.is && step.both_move(fact) &&
          about_equal(is.delta(fact) - was.delta(fact), *claim_.is - *claim_.was) &&
          std::abs(*claim_.is - *claim_.was) > 2) {
        return true;
      }
      return has_verb(step) && (measured || !step.both_move(fact) || is.delta(fact) == 0 ||
                                knowledge_.restless(kNew).contains(fact));
    case Measure::kChance:
    case Measure::kNone:
      return measured || (exact && object_.empty());
    case Measure::kDamage:
    case Measure::kHealth:
    case Measure::kLimit:
      break;
  }
  // These decide when a fight ends or a store is full, and so whether other things happen.
  if (measured || is_signal(fact)) return measured || fact == "done";
  const Side actor = was.moves(fact) ? kOld : kNew;
  const bool makes_it =
      all_in(subject_, knowledge_.words().shown_by(fact)) && step.moments[actor].delta(fact) > 0;
  if (claim_.measure == Measure::kLimit) return !step.both_move(fact) || is.delta(fact) == 0;
  const Keys action = knowledge_.words().shown_by(is.action);
  // A weapon that hits harder wears less.
  if (makes_it && !overlap(subject_, action)) return true;
  const bool is_made = std::ranges::any_of(step.gaps, [&](const std::string& gap) {
    return overlap(subject_, knowledge_.words().shown_by(gap)) &&
           step.moments[actor].delta(gap) > 0 && overlap(subject_, action) &&
           !has_its_measure(gap) && !knowledge_.mined(kNew).tasks.contains(gap);
  });
  return !step.both_move(fact) && !makes_it && !is_made;
}

bool Relevance::covers(const Contrast& step, const std::string& fact) const {
  if (cosmetic_ || claim_.of_new_thing) return false;
  Keys held = step.context;
  held += step.moments[kNew].held;
  Keys gap;
  for (const Moment& moment : step.moments) {
    for (const NamedFacts* facts : {&moment.before, &moment.after}) {
      const auto value = facts->find(fact);
      gap += knowledge_.keys_of(fact, value == facts->end() ? Literal() : value->second);
    }
  }
  const bool amount = step.both_move(fact) && step.moments[kNew].delta(fact) != 0;
  switch (claim_.kind) {
    case Claim::Kind::kNumber: {
      // "Chopping with an axe": a tool may show nowhere in the step.
      const bool with_it =
          overlap(verb_, knowledge_.words().read(step.moments[kNew].action)) && claim_.was &&
          says(std::abs(step.moments[kOld].delta(fact)), std::abs(step.moments[kNew].delta(fact)));
      return all_in(subject_, with_it ? held : step.context) && number_covers(step, fact);
    }
    case Claim::Kind::kCanNow:
    case Claim::Kind::kNoLonger: {
      // What an action no longer needs is missing from the step, but is in the old rules.
      for (const Rule& rule : knowledge_.mined(kOld).rules_of(step.moments[kOld].action)) {
        if (rule.chance() >= kReliableChance && rule.effect.fact == fact)
          held += knowledge_.keys_of(rule, true);
      }
      const Keys& topic = object_.empty() ? subject_ : object_;
      const bool about = (subject_.empty() || all_in(subject_, held)) && all_in(topic, held);
      const Keys action = knowledge_.words().shown_by(step.moments[kNew].action);
      const bool direct =
          overlap(topic, gap) || (claim_.measure == Measure::kCost && all_in(subject_, action)) ||
          (overlap(subject_, gap) && step.moments[kNew].delta(fact) >= 0) || overlap(topic, action);
      return about && direct && !amount && (fact != "reward" || claim_.of_score);
    }
    case Claim::Kind::kRemoved:
      return all_in(subject_, gap) && !step.moments[kNew].moves(fact);
    case Claim::Kind::kDoesNow:
    case Claim::Kind::kChanged:
      if (claim_.of_wording || !is_about(held)) return false;
      if (claim_.measure != Measure::kNone) return number_covers(step, fact);
      return covers_vaguely(step, fact, gap);
    default:
      return false;
  }
}

bool Relevance::covers_text(const Contrast& step) const {
  if (cosmetic_ || claim_.of_new_thing) return false;
  const Keys said = knowledge_.words().shown_by(step.odd_lines);
  const bool numbers_only =
      wording_of(step.moments[kOld].text).form == wording_of(step.moments[kNew].text).form;
  switch (claim_.kind) {
    case Claim::Kind::kNumber:
      if (!all_in(subject_, step.context)) return false;
      if (claim_.measure == Measure::kTime) return has_verb(step);
      return numbers_only || overlap(subject_, said) || overlap(object_, said);
    case Claim::Kind::kCanNow:
    case Claim::Kind::kNoLonger:
    case Claim::Kind::kRemoved:
    case Claim::Kind::kDoesNow:
    case Claim::Kind::kChanged:
      return is_about(step.context) && (claim_.of_wording || overlap(names_, said));
    default:
      return false;
  }
}

bool Relevance::covers_legality(const Keys& keys) const {
  if (cosmetic_ || claim_.of_new_thing || claim_.of_wording) return false;
  switch (claim_.kind) {
    case Claim::Kind::kNumber:
      return (claim_.measure == Measure::kCost || claim_.measure == Measure::kLimit) &&
             all_in(subject_, keys);
    case Claim::Kind::kCanNow:
    case Claim::Kind::kNoLonger:
    case Claim::Kind::kRemoved:
    case Claim::Kind::kDoesNow:
    case Claim::Kind::kChanged:
      return is_about(keys);
    default:
      return false;
  }
}

}  // namespace playprobe
