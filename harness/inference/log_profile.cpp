// The log is sampled before the dump's rows are read, so that those can be searched for its values.

#include "harness/inference/log_profile.h"

#include "harness/import/text_file.h"
#include "harness/inference/profile_text.h"
#include "harness/replay/own_database.h"
#include "harness/workload/experiment.h"

#include <fmt/format.h>

#include <algorithm>

namespace fernbench::inference {
namespace {

/// Takes the commonest families, as far as a profile stays readable, and counts the others as left
/// out.
std::vector<Variant> chooseVariants(LogSample& log) {
    constexpr std::size_t variantLimit = 250;
    constexpr std::size_t sizeLimit = 8000;

    /// A family gets about so many statements and values, in all its variants.
    constexpr std::size_t familySize = 500;
    double all = 0;
    for (const Family& family : log.families) {
        all += static_cast<double>(family.statements);
    }
    std::vector<Variant> variants;
    std::size_t size = 0;
    for (const Family& family : log.families) {
        std::size_t usual = 0;
        for (const LoggedTransaction& one : family.sample) {
            usual += one.forms.size() + one.values.size();
        }
        usual /= family.sample.size();
        const double share = static_cast<double>(family.statements) / all;
        const bool isRare = share < (family.transactions < fewestTelling ? 0.01 : 0.0001);
        if (isRare || variants.size() >= variantLimit || size + usual > sizeLimit) {
            log.leftOut[std::string(rareReason)] += family.statements;
            continue;
        }
        const std::size_t most =
            std::min(std::clamp<std::size_t>(familySize / usual, usual > familySize ? 1 : 4, 32),
                     1 + static_cast<std::size_t>(share * variantLimit));
        for (Variant& variant : variantsOf(family, most)) {
            size += variant.forms.size() + variant.positions.size();
            variants.push_back(std::move(variant));
        }
    }
    return variants;
}

/// Also enters the values that the dump is to be searched for.
ColumnUses noteUses(const std::vector<Variant>& variants, DumpFacts& dump) {
    ColumnUses uses;
    std::set<const void*> entered;
    for (const Variant& variant : variants) {
        for (const StatementForm* form : variant.forms) {
            uses.links.insert(form->joins.begin(), form->joins.end());
        }
        std::map<std::size_t, ColumnRef> columnsByRoot;
        for (std::size_t place = 0; place < variant.positions.size(); ++place) {
            const Position& position = variant.positions[place];
            if (!position.slot->column) {
                continue;
            }
            const ColumnRef column = *position.slot->column;
            if (position.slot->use == Use::Stored) {
                uses.examples.emplace(column, position.values.get());
            } else {
                uses.compared.insert(column);
            }
            if (const Tie tie = position.tie.value_or(Tie{place}); tie.offset == 0) {
                uses.links.emplace(columnsByRoot.emplace(tie.root, column).first->second, column);
            }
            if (entered.insert(position.values.get()).second) {
                for (const Observed* value : *position.values) {
                    dump.ofTables[column.table].columns[column.column].sought.try_emplace(
                        value->identity);
                }
            }
        }
        for (const AskedRows& asked : variant.askedRows) {
            if (entered.insert(asked.keys.get()).second) {
                for (const Observed& key : *asked.keys) {
                    dump.ofTables[asked.match->table].keys[asked.match->key].sought.try_emplace(
                        key.identity);
                }
            }
        }
    }
    return uses;
}

/// The commonest cause first.
std::vector<std::string> leftOutNotes(const LogSample& log) {
    constexpr std::size_t noteLimit = 12;
    std::vector<std::pair<std::uint64_t, std::string>> causes;
    causes.reserve(log.leftOut.size());
    for (const auto& [reason, count] : log.leftOut) {
        causes.emplace_back(count, reason);
    }
    std::ranges::sort(causes, std::greater());
    for (; causes.size() > noteLimit; causes.pop_back()) {
        causes[noteLimit - 1] = {causes[noteLimit - 1].first + causes.back().first, "other causes"};
    }
    std::vector<std::string> notes;
    notes.reserve(causes.size());
    for (const auto& [count, reason] : causes) {
        notes.push_back(fmt::format(
            "Left out, {} of the log's {} ({:.2f}%): {}.",
            results::formatExactly(static_cast<double>(count)),
            results::counted(log.statements, "statement"),
            100 * static_cast<double>(count) / static_cast<double>(log.statements), reason));
    }
    return notes;
}

} // namespace

Result<std::string> profileForLog(const LogProfileRequest& request, const Progress& progress) {
    const replay::OwnDatabase own =
        FB_TRY(replay::findOwnDatabase({.log = request.logFile,
                                        .dump = request.dumpFile,
                                        .database = request.database,
                                        .logSchemas = request.logSchemas},
                                       partOf(progress, 0, 0.15)));
    DumpFacts dump =
        FB_TRY(DumpFacts::readTables(request.dumpFile, own.inDump, partOf(progress, 0.15, 0.2)));
    LogSample log;
    FB_TRY(sampleLog(request.logFile, own.inLog, dump.tables, partOf(progress, 0.2, 0.65), log));
    const std::vector<Variant> variants = chooseVariants(log);
    std::vector<std::string> notes = leftOutNotes(log);
    const auto hasTable = [](const Variant& variant) {
        return std::ranges::any_of(
            variant.forms, [](const StatementForm* form) { return form->table.has_value(); });
    };
    if (std::ranges::none_of(variants, hasTable)) {
        return invalid("{} has no statement on the dump's tables that a profile can have{}",
                       request.logFile, notes.empty() ? "" : ". " + notes.front());
    }
    const ColumnUses uses = noteUses(variants, dump);
    FB_TRY(dump.readRows(request.dumpFile, own.inDump, partOf(progress, 0.65, 0.98)));

    notes.insert(notes.end(), log.notes.begin(), log.notes.end());
    notes.insert(notes.end(), dump.notes.begin(), dump.notes.end());
    if (!own.note.empty()) {
        notes.push_back(own.note);
    }
    const std::string name = workload::stemOf(request.logFile);
    std::string text = inferredProfileText("The workload of " + name, std::move(notes), log,
                                           variants, DataModel(dump, uses));
    FB_TRY(within("the inferred profile cannot be run",
                  workload::prepare({.profile = {.name = name, .text = text}})));
    FB_TRY(report(progress, 1));
    return text;
}

} // namespace fernbench::inference
