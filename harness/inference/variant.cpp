#include "harness/inference/variant.h"

#include "harness/inference/distribution.h"
#include "harness/inference/dump_facts.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>

namespace fernbench::inference {
namespace {

using Transactions = std::vector<const LoggedTransaction*>;

/// A coincidence that is less likely than this is taken for a rule.
constexpr double tooUnlikely = 0.01;

/// Those of the most common kind.
Observations ofOneKind(Observations values) {
    std::map<ValueKind, std::size_t> counts;
    for (const Observed* value : values) {
        counts[value->kind] += value->kind == ValueKind::Unknown ? 0 : 1;
    }
    const auto commonest = std::ranges::max_element(
        counts, [](const auto& a, const auto& b) { return a.second < b.second; });
    std::erase_if(values, [&](const Observed* value) {
        return value->kind == ValueKind::Unknown || value->kind != commonest->first;
    });
    return values;
}

std::vector<double> sortedMarksOf(const Observations& values) {
    std::vector<double> marks;
    marks.reserve(values.size());
    for (const Observed* value : values) {
        const bool isExact = isMeasure(value->kind) && std::abs(value->number) < exactDoubleLimit;
        marks.push_back(isExact ? value->number : static_cast<double>(value->identity));
    }
    std::ranges::sort(marks);
    return marks;
}

/// All that a family had at one site of one class.
struct SitePool {
    std::shared_ptr<Observations> values = std::make_shared<Observations>();
    std::shared_ptr<std::vector<double>> widths = std::make_shared<std::vector<double>>();
    std::vector<double> marks;
    double chanceOfEqual = 1; ///< For two of its values.

    void finish() {
        *values = ofOneKind(std::move(*values));
        marks = sortedMarksOf(*values);
        double equalPairs = 0;
        for (std::size_t i = 0, start = 0; i < marks.size(); ++i) {
            start = marks[i] == marks[start] ? start : i;
            equalPairs += static_cast<double>(i - start);
        }
        const auto size = static_cast<double>(marks.size());
        chanceOfEqual = (equalPairs + 1) / (size * (size - 1) / 2 + 2);
    }

    /// Whether those of one position could be a fair sample of it.
    bool resembles(const Observations& part) const {
        const std::vector<double> own = sortedMarksOf(part);
        const auto shareUpTo = [](const std::vector<double>& sorted, auto end) {
            return static_cast<double>(end - sorted.begin()) / static_cast<double>(sorted.size());
        };
        return std::ranges::all_of(own, [&](double mark) {
            const double below = shareUpTo(own, std::ranges::lower_bound(own, mark)) -
                                 shareUpTo(marks, std::ranges::lower_bound(marks, mark));
            const double upTo = shareUpTo(own, std::ranges::upper_bound(own, mark)) -
                                shareUpTo(marks, std::ranges::upper_bound(marks, mark));
            return std::max(std::abs(below), std::abs(upTo)) <= 1.2 * chanceDeviation(own.size());
        });
    }
};

/// Whether each position means the same in both, though perhaps for other tables of a series.
bool haveOneLayout(const LoggedTransaction& a, const LoggedTransaction& b) {
    return std::ranges::equal(a.forms, b.forms, [](const StatementForm* x, const StatementForm* y) {
        return x->classNumber == y->classNumber && x->slots.size() == y->slots.size();
    });
}

/// From one position to a later one, if nearly all transactions have the same and chance does not
/// explain that. `chance` is that of a coincidence in one transaction.
std::optional<double> steadyOffset(const Transactions& peers, std::size_t from, std::size_t to,
                                   double chance) {
    constexpr std::size_t mostTried = 200;
    const auto offsetIn = [&](std::size_t peer) -> std::optional<double> {
        const Observed& a = peers[peer]->values[from];
        const Observed& b = peers[peer]->values[to];
        if (a.kind != b.kind || a.kind == ValueKind::Unknown) {
            return std::nullopt;
        }
        if (a.identity == b.identity) {
            return 0.0;
        }
        const bool canDiffer = isMeasure(a.kind) &&
                               std::max(std::abs(a.number), std::abs(b.number)) < exactDoubleLimit;
        const double offset = std::round((b.number - a.number) * 1e6) / 1e6;
        return canDiffer && offset != 0 ? std::optional(offset) : std::nullopt;
    };
    const std::size_t tried = std::min(peers.size(), mostTried);
    const std::optional<double> offset = offsetIn(tried > 2 && offsetIn(1) == offsetIn(2) ? 1 : 0);
    const double allowedMisses = static_cast<double>(tried) * std::min(0.1, (1 - chance) / 2);
    double misses = 0;
    for (std::size_t nth = 0; offset && nth < tried && misses <= allowedMisses; ++nth) {
        misses += offsetIn(nth * peers.size() / tried) == offset ? 0 : 1;
    }
    if (!offset || misses > allowedMisses) {
        return std::nullopt;
    }
    // Any two numbers are some constant apart, and every earlier position is tried.
    const double agreeing = static_cast<double>(tried) - misses;
    const double byChance = *offset == 0 ? std::pow(chance, agreeing)
                                         : std::pow(chance, agreeing - 1) * static_cast<double>(to);
    return byChance < tooUnlikely ? offset : std::nullopt;
}

class FamilyStudy {
public:
    explicit FamilyStudy(const Family& family) : family_(family) {
        for (const LoggedTransaction& transaction : family.sample) {
            const Observed* values = transaction.values.data();
            for (const StatementForm* form : transaction.forms) {
                addStatement(*form, values);
                values += form->slots.size();
            }
        }
        for (auto& [site, pool] : pools_) {
            pool.finish();
        }
    }

    Variant variantLike(const LoggedTransaction& example, double share) const {
        Variant variant{example.forms, example.rollsBack,
                        share * static_cast<double>(family_.transactions)};
        Transactions peers;
        for (const LoggedTransaction& transaction : family_.sample) {
            if (haveOneLayout(transaction, example)) {
                peers.push_back(&transaction);
            }
        }
        for (std::size_t statement = 0; statement < example.forms.size(); ++statement) {
            const StatementForm& form = *example.forms[statement];
            const std::size_t first = variant.positions.size();
            for (const Slot& slot : form.slots) {
                Position position{&form, &slot, first};
                study(position, statement, peers, variant.positions);
                variant.positions.push_back(std::move(position));
            }
            for (const RowMatch& match : form.matches) {
                variant.askedRows.push_back({&match, first, askedKeys_.at(&match)});
            }
        }
        return variant;
    }

private:
    using Site = std::tuple<std::uint32_t, std::size_t, std::optional<ColumnRef>>;

    static Site siteOf(const StatementForm& form, const Slot& slot) {
        return {form.classNumber, slot.site, slot.column};
    }

    void addStatement(const StatementForm& form, const Observed* values) {
        for (std::size_t i = 0; i < form.slots.size(); ++i) {
            SitePool& pool = pools_[siteOf(form, form.slots[i])];
            pool.values->push_back(&values[i]);
            const std::optional<std::size_t> start = form.slots[i].rangeStart;
            if (start && isMeasure(values[i].kind) && values[*start].kind == values[i].kind) {
                pool.widths->push_back(values[i].number - values[*start].number);
            }
        }
        for (const RowMatch& match : form.matches) {
            Observed key = values[match.keySlots.front()];
            key.identity = 0;
            for (const std::size_t slot : match.keySlots) {
                key.identity = keyIdentity(key.identity, values[slot]);
                key.wasWritten = key.wasWritten && values[slot].wasWritten;
            }
            auto& keys = askedKeys_[&match];
            keys = keys ? keys : std::make_shared<std::vector<Observed>>();
            keys->push_back(std::move(key));
        }
    }

    /// It is to follow the `earlier` ones.
    void study(Position& position, std::size_t statement, const Transactions& peers,
               const std::vector<Position>& earlier) const {
        constexpr std::size_t farthestTie = 400;
        const std::size_t place = earlier.size();
        const SitePool& pool = pools_.at(siteOf(*position.form, *position.slot));
        Observations own;
        for (const LoggedTransaction* peer : peers) {
            const Slot& slot = peer->forms[statement]->slots[place - position.firstOfStatement];
            if (slot.column == position.slot->column) {
                own.push_back(&peer->values[place]);
            }
        }
        own = ofOneKind(std::move(own));
        const auto isLikeFirst = [&](const Observed* value) {
            return value->identity == own.front()->identity;
        };
        const bool isTelling = pool.marks.size() >= fewestTelling || !position.slot->column;
        position.isConstant =
            pool.marks.empty() || (isTelling && pool.marks.front() == pool.marks.back()) ||
            (!own.empty() && std::ranges::all_of(own, isLikeFirst) &&
             std::pow(pool.chanceOfEqual, static_cast<double>(own.size() - 1)) < tooUnlikely);
        position.widths = pool.widths;
        position.values = pool.values;
        if (!own.empty() && (position.isConstant || !pool.resembles(own))) {
            position.values = std::make_shared<const Observations>(std::move(own));
        }
        const std::size_t start = place - std::min(place, farthestTie);
        for (std::size_t from = start; from < place && !position.isConstant; ++from) {
            const bool isNew = !earlier[from].tie || earlier[from].tie->root < start;
            if (!isNew || earlier[from].isConstant || earlier[from].kind() != position.kind()) {
                continue;
            }
            if (const auto offset = steadyOffset(peers, from, place, pool.chanceOfEqual)) {
                const Tie before = earlier[from].tie.value_or(Tie{from});
                position.tie = Tie{before.root, before.offset + *offset};
                return;
            }
        }
    }

    const Family& family_;
    std::map<Site, SitePool> pools_;
    std::map<const RowMatch*, std::shared_ptr<std::vector<Observed>>> askedKeys_;
};

/// Picks an example from each stretch of the ranked transactions, so that all of them together give
/// each class's tables their shares of the log.
class ExamplePicker {
public:
    /// It is as long as the middle one.
    const LoggedTransaction* pick(std::span<const LoggedTransaction* const> stretch) {
        const LoggedTransaction* best = stretch[stretch.size() / 2];
        Transactions candidates;
        std::ranges::copy_if(stretch, std::back_inserter(candidates),
                             [best](const LoggedTransaction* one) {
                                 return one->forms.size() == best->forms.size() &&
                                        one->values.size() == best->values.size();
                             });
        for (const LoggedTransaction* one : candidates) {
            addUses(owed_, *one, 1 / static_cast<double>(candidates.size()));
        }
        double least = harmOf(*best);
        for (const LoggedTransaction* one : candidates) {
            if (const double harm = harmOf(*one); harm < least) {
                least = harm;
                best = one;
            }
        }
        addUses(owed_, *best, -1);
        return best;
    }

private:
    /// Statements, by their class and table.
    using Uses = std::map<std::pair<std::uint32_t, std::optional<std::size_t>>, double>;

    static void addUses(Uses& uses, const LoggedTransaction& transaction, double weight) {
        for (const StatementForm* form : transaction.forms) {
            uses[{form->classNumber, form->table}] += weight;
        }
    }

    /// What picking it would add to the sum of the squares of what is owed.
    double harmOf(const LoggedTransaction& transaction) const {
        Uses own;
        addUses(own, transaction, 1);
        double harm = 0;
        for (const auto& [use, count] : own) {
            harm += count * (count - 2 * owed_.at(use));
        }
        return harm;
    }

    Uses owed_;
};

} // namespace

std::vector<Variant> variantsOf(const Family& family, std::size_t most) {
    // Those with like statements lie together, the short ones first.
    using Rank = std::tuple<std::size_t, std::size_t, std::vector<std::size_t>>;
    std::map<const StatementForm*, std::size_t> formNumbers;
    std::map<Rank, Transactions> sequences;
    for (const LoggedTransaction& one : family.sample) {
        std::vector<std::size_t> numbers;
        numbers.reserve(one.forms.size());
        for (const StatementForm* form : one.forms) {
            numbers.push_back(formNumbers.emplace(form, formNumbers.size()).first->second);
        }
        sequences[{one.forms.size(), one.values.size(), std::move(numbers)}].push_back(&one);
    }
    Transactions ranked;
    for (const auto& [rank, alike] : sequences) {
        ranked.insert(ranked.end(), alike.begin(), alike.end());
    }
    const std::size_t picks = sequences.size() <= most ? ranked.size() : most;
    std::vector<std::pair<const LoggedTransaction*, double>> examples;
    ExamplePicker picker;
    for (std::size_t pick = 0; pick < picks; ++pick) {
        const std::size_t start = pick * ranked.size() / picks;
        const LoggedTransaction* example = picker.pick(
            std::span(ranked).subspan(start, (pick + 1) * ranked.size() / picks - start));
        if (examples.empty() || examples.back().first->forms != example->forms) {
            examples.emplace_back(example, 0);
        }
        examples.back().second += 1 / static_cast<double>(picks);
    }
    const FamilyStudy study(family);
    std::vector<Variant> variants;
    variants.reserve(examples.size());
    for (const auto& [example, share] : examples) {
        variants.push_back(study.variantLike(*example, share));
    }
    return variants;
}

} // namespace fernbench::inference
