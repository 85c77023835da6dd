#include "playprobe/verify/search/bookkeeper.h"

#include <algorithm>
#include <ranges>

namespace playprobe {
namespace {

// These bound its memory.
constexpr FactId kMostAccounts = 1024;
constexpr std::size_t kMostRaises = 12;  // Of one action.
constexpr std::size_t kMostTrades = 1000;
constexpr std::uint32_t kMostTradesOfAction = 24;
constexpr std::size_t kMostChangesOfTrade = 10;
constexpr std::size_t kMostKinds = 400;
constexpr std::size_t kMostTaskRecords = 4000;

constexpr std::size_t kRareKindsKept = 24;
constexpr std::size_t kWalksKept = 4;
constexpr std::size_t kLongWalk = 64;
constexpr std::uint32_t kRisesToBeSure = 10;

bool is_number(const FactChange& change) {
  return change.id > kTruncated && !change.before.is_text() && !change.after.is_text() &&
         std::isfinite(change.after.number() - change.before.number());
}

void keep_shorter(Route& kept, const Route& route) {
  if (route.actions.size() < kept.actions.size()) kept = route;
}

}  // namespace

Bookkeeper::Account& Bookkeeper::account_of(FactId fact) {
  if (fact >= accounts_.size()) accounts_.resize(fact + 1);
  return accounts_[fact];
}

bool Bookkeeper::counts_steps(FactId fact) const {
  return situation_.profiles()[fact].counts_steps();
}

void Bookkeeper::observe(const Driver& driver) {
  if (driver.crash()) return;
  if (!driver.stepped()) return driver.route().actions.empty() ? note_start(driver) : void();
  new_states_ += states_.add(mix(0, situation_.state())) ? 1 : 0;
  note_tasks(driver);
  terms_.clear();
  for (const FactChange& change : driver.changes()) {
    if (is_number(change) && change.id < kMostAccounts) note_change(change, driver);
  }
  // A step that ends the game may clear the table, or pay out.
  if (driver.now().over()) return;
  if (!terms_.empty() && sums_.add(terms_))
    basis_.push_back({amounts_of(driver, false), driver.route()});
  note_raises(driver);
  if (driver.changes().size() <= kMostChangesOfTrade) note_trade(driver);
  if (driver.vocabulary().tasks.size() > 0 && driver.alive()) note_kind(driver);
}

void Bookkeeper::note_start(const Driver& driver) {
  for (const auto& [fact, value] : driver.now().facts.all()) {
    if (fact <= kTruncated || fact >= kMostAccounts || value.is_text()) continue;
    Account& account = account_of(fact);
    Stock& stock = account.stock;
    stock.highest_start = std::max(stock.highest_start, value.number());
    stock.lowest = std::min(stock.lowest, value.number());
    if (value.number() <= stock.highest) continue;
    std::tie(stock.highest, stock.filled, stock.held_back) = std::tuple(value.number(), 0, false);
    account.to_highest = driver.route();
  }
}

void Bookkeeper::note_change(const FactChange& change, const Driver& driver) {
  Account& account = account_of(change.id);
  Stock& stock = account.stock;
  const double from = change.before.number();
  const double to = change.after.number();
  if (driver.now().over()) {
    stock.fatal |= driver.now().facts[kDone] && to < from && to <= 0 && to < stock.lowest;
    return;
  }
  if (!account.number) account.number = numbers_++;
  terms_.push_back({*account.number, to - from});
  ++(to > from ? stock.rises : stock.falls);
  stock.emptied += to >= 0 && to < from - to ? 1 : 0;
  stock.lowest = std::min({stock.lowest, from, to});
  stock.highest = std::max(stock.highest, from);
  if (to < 0 && from >= 0)
    keep_shorter(
        account.below_zero ? *account.below_zero : account.below_zero.emplace(driver.route()),
        driver.route());
  if (to > stock.highest) {
    std::tie(stock.highest, stock.filled, stock.held_back) = std::tuple(to, 0, false);
    account.to_highest = driver.route();
  }
  if (to < stock.highest || to < from) return;
  ++stock.filled;
  keep_shorter(account.to_highest, driver.route());
}

// The highest value seen may be only as far as play got. A cap shows itself by holding a rise back.
void Bookkeeper::note_raises(const Driver& driver) {
  const ActionId action = driver.route().actions.back();
  if (action >= raises_.size()) raises_.resize(action + 1);
  std::vector<Raise>& raises = raises_[action];
  for (const FactChange& change : driver.changes()) {
    if (raises.size() == kMostRaises || change.id >= kMostAccounts || !is_number(change) ||
        !rises(change))
      continue;
    if (std::ranges::find(raises, change.id, &Raise::fact) == raises.end())
      raises.push_back({change.id});
  }
  for (Raise& raise : raises) {
    Stock& stock = accounts_[raise.fact].stock;
    const Value before = driver.before().facts[raise.fact];
    const Value after = driver.now().facts[raise.fact];
    if (before.is_text() || after.is_text()) continue;
    const double rise = after.number() - before.number();
    if (rise <= 0) raise.idle_from = std::min(raise.idle_from, after.number());
    if (!driver.now().allows(action))
      raise.refused_from = std::min(raise.refused_from, after.number());
    if (rise <= 0) continue;
    if (after.number() < stock.highest) {
      ++raise.rises;
      raise.least = raise.least == 0 ? rise : std::min(raise.least, rise);
    } else if (raise.rises >= kRisesToBeSure) {
      stock.held_back |= rise < raise.least && !same(Value::real(rise), Value::real(raise.least));
    }
  }
}

// An action that also fails at lower values, as when its prey is gone, says nothing of a cap.
bool Bookkeeper::is_held_back(FactId fact) const {
  const double highest = accounts_[fact].stock.highest;
  return std::ranges::any_of(raises_ | std::views::join, [&](const Raise& raise) {
    return raise.fact == fact && raise.rises >= kRisesToBeSure && raise.idle_from >= highest &&
           (raise.idle_from == highest || raise.refused_from == highest);
  });
}

Amounts Bookkeeper::amounts_of(const Driver& driver, bool with_texts) const {
  Amounts amounts;
  for (const FactChange& change : driver.changes()) {
    if (change.id <= kTruncated || (with_texts && counts_steps(change.id))) continue;
    const std::string& name = game_.fact_names()[change.id];
    if (is_number(change)) {
      amounts[name] = change.after.number() - change.before.number();
    } else if (with_texts) {
      amounts[name + '=' + to_string(driver.before().facts.literal(change.id))] = -1;
      amounts[name + '=' + to_string(driver.now().facts.literal(change.id))] = 1;
    }
  }
  return amounts;
}

void Bookkeeper::note_trade(const Driver& driver) {
  const ActionId action = driver.route().actions.back();
  Hash key = action;
  bool uses = false;
  bool gives = false;
  bool counted = false;
  for (const FactChange& change : driver.changes()) {
    if (change.id <= kTruncated || counts_steps(change.id)) continue;
    if (geography_.is_place(change.id)) return;
    const bool number = is_number(change);
    counted |= number;
    uses |= !number || !rises(change);
    gives |= rises(change);
    key = mix(mix(key, change.id),
              number ? Value::real(change.after.number() - change.before.number()).hash()
                     : mix(change.before.hash(), change.after.hash()));
  }
  if (!uses || !gives || !counted || geography_.move_of(action) != nullptr) return;
  if (const auto known = trades_.find(key); known != trades_.end())
    return keep_shorter(known->second.route, driver.route());
  if (trades_.size() == kMostTrades || trades_of_action_[action] == kMostTradesOfAction) return;
  ++trades_of_action_[action];
  trades_[key] = {amounts_of(driver, true), driver.route()};
}

// Steps are of one kind if they ran the same code, and moved the same facts the same way.
void Bookkeeper::note_kind(const Driver& driver) {
  const Route& route = driver.route();
  if (route.actions.size() % kLongWalk == 0 && random_.below(++walks_seen_) < kWalksKept) {
    (walks_.size() < kWalksKept ? walks_.emplace_back() : walks_[random_.below(kWalksKept)]) =
        route;
  }
  if (!situation_.changed()) return;
  Hash key = situation_.path();
  for (const Hash effect : situation_.effects()) key += effect;
  for (const FactChange& change : driver.changes()) {
    if (change.after.is_text() && geography_.move_of(route.actions.back()) == nullptr)
      key += change.after.hash();
  }
  if (kinds_.size() == kMostKinds && !kinds_.contains(key)) return;
  Entry& kind = kinds_[key];
  if (kind.count++ == 0) kind.route = route;
  keep_shorter(kind.route, route);
}

void Bookkeeper::note_tasks(const Driver& driver) {
  const auto is_task = [&](FactId fact) { return situation_.profiles()[fact].task; };
  for (const FactChange& change : driver.changes()) {
    if (!is_task(change.id) || change.before || !change.after) continue;
    const std::string& task = game_.fact_names()[change.id];
    if (tasks_.tasks_by_seed.size() < kMostTaskRecords)
      tasks_.tasks_by_seed.emplace(driver.route().seed, task);
    for (const Fact& fact : driver.now().facts.all()) {
      if (is_task(fact.id) && tasks_.tasks_together.size() < kMostTaskRecords)
        tasks_.tasks_together.emplace(std::minmax(task, game_.fact_names()[fact.id]));
    }
  }
}

Books Bookkeeper::books() const {
  Books books = tasks_;
  for (FactId fact = kTruncated + 1; fact < accounts_.size(); ++fact) {
    const Account& account = accounts_[fact];
    if (account.stock.highest < account.stock.lowest || counts_steps(fact)) continue;
    Stock& stock = books.stocks[game_.fact_names()[fact]] = account.stock;
    stock.held_back |= is_held_back(fact);
    if (account.below_zero) stock.below_zero = game_.script(*account.below_zero);
    stock.to_highest = game_.script(account.to_highest);
  }
  for (const auto& [key, trade] : trades_)
    books.trades.push_back({trade.changes, game_.script(trade.route)});
  for (const Entry& step : basis_) books.basis.push_back({step.changes, game_.script(step.route)});

  std::vector<const Entry*> kinds;
  for (const auto& [key, kind] : kinds_) kinds.push_back(&kind);
  std::ranges::stable_sort(kinds, {}, &Entry::count);
  for (std::size_t i = 0; i < kRareKindsKept; ++i) {
    if (i < kinds.size()) books.turning_points.push_back(game_.script(kinds[i]->route));
    if (i < walks_.size()) books.turning_points.push_back(game_.script(walks_[i]));
  }
  return books;
}

}  // namespace playprobe
