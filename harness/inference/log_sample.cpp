#include "harness/inference/log_sample.h"

#include "harness/import/query_log/log_reader.h"
#include "harness/import/query_log/statement_guard.h"
#include "harness/inference/client_count.h"
#include "harness/workload/generators/random.h"

#include <algorithm>
#include <cmath>

namespace fernbench::inference {
namespace {

constexpr std::size_t familyLimit = 20'000;
constexpr std::size_t familySampleLimit = 4096;
constexpr std::size_t sampleLimitBytes = 48 * mebibyte;
constexpr std::size_t classTextLimitBytes = 8 * mebibyte;
constexpr std::size_t reasonLimit = 100;

std::size_t bytesOf(const LoggedTransaction& transaction) {
    constexpr std::size_t overhead = 128;
    std::size_t bytes = overhead + transaction.forms.size() * sizeof(void*);
    for (const Observed& value : transaction.values) {
        bytes += sizeof value + value.pattern.size();
    }
    return bytes;
}

/// Keeps the transactions that draw the lowest lots.
struct FamilySampler {
    Family family;
    std::map<std::uint64_t, std::pair<std::uint64_t, LoggedTransaction>> byLot;
    std::uint64_t lotLimit = UINT64_MAX;
    std::size_t bytes = 0;

    void add(LoggedTransaction transaction) {
        const std::uint64_t turn = family.transactions++;
        family.statements += transaction.forms.size();
        if (const std::uint64_t lot = workload::scramble(turn + 1); lot < lotLimit) {
            transaction.values.shrink_to_fit();
            bytes += bytesOf(transaction);
            byLot.emplace(lot, std::pair(turn, std::move(transaction)));
            keep(familySampleLimit);
        }
    }

    void keep(std::size_t count) {
        while (byLot.size() > count) {
            const auto last = std::prev(byLot.end());
            lotLimit = last->first;
            bytes -= bytesOf(last->second.second);
            byLot.erase(last);
        }
    }

    Family finish() {
        std::map<std::uint64_t, LoggedTransaction*> byTurn;
        for (auto& [lot, kept] : byLot) {
            byTurn[kept.first] = &kept.second;
        }
        for (const auto& [turn, transaction] : byTurn) {
            for (Observed& value : transaction->values) {
                value.turn = turn;
            }
            family.sample.push_back(std::move(*transaction));
        }
        return std::move(family);
    }
};

class LogSampler {
public:
    LogSampler(const std::string& database, FormBook& book, LogSample& sample)
        : book_(book), sample_(sample), guard_(database),
          cutter_(
              {[this](LoggedTransaction transaction) { addToFamily(std::move(transaction)); },
               [this](std::string_view reason, std::uint64_t count) { leaveOut(reason, count); }}) {
    }

    Status add(const workload::LogEntry& entry) {
        using Kind = workload::LogEntry::Kind;
        if (entry.kind == Kind::Statement) {
            return addStatement(entry);
        }
        if (entry.kind == Kind::Restart) {
            cutter_.dropAll();
        } else if (entry.kind == Kind::Connect) {
            cutter_.connect(entry.connection);
        } else if (entry.kind != Kind::Command) {
            cutter_.disconnect(entry.connection);
        }
        return {};
    }

    void finish() {
        cutter_.dropAll();
        std::ranges::copy(cutter_.notes(), std::back_inserter(sample_.notes));
        sample_.clients = clients_.finish();
        for (auto& [key, sampler] : families_) {
            sample_.families.push_back(sampler.finish());
        }
        std::ranges::sort(sample_.families, std::greater(), &Family::statements);
    }

private:
    Status addStatement(const workload::LogEntry& entry) {
        if (cutter_.steer(entry.connection, entry.statement)) {
            return {};
        }
        const workload::GuardedStatement guarded = guard_.check(entry.statement, entry.schema);
        if (guarded.leftOut == workload::LeftOut::Empty) {
            return {};
        }
        ++sample_.statements;
        FormedStatement statement{nullptr, std::string(workload::reasonFor(guarded.leftOut))};
        if (guarded.mayRun() && entry.error.value_or(0) != 0) {
            statement.whyLeftOut = "it failed in the log";
        } else if (guarded.mayRun()) {
            statement = FB_TRY(book_.read(guarded.text));
        }
        if (guarded.leftOut != workload::LeftOut::OtherSchema) {
            countClass(entry, statement.form);
        }
        if (statement.form == nullptr) {
            leaveOut(statement.whyLeftOut, 1);
        } else {
            clients_.add(entry.connection);
            cutter_.add(entry.connection, std::move(statement));
        }
        return {};
    }

    void countClass(const workload::LogEntry& entry, const StatementForm* form) {
        workload::fingerprintInto(entry.statement, fingerprint_);
        auto found = sample_.classes.find(fingerprint_);
        if (found == sample_.classes.end()) {
            if (classBytes_ > classTextLimitBytes) {
                return;
            }
            classBytes_ += fingerprint_.size() + sizeof *found;
            found = sample_.classes.try_emplace(fingerprint_).first;
        }
        CountedClass& counted = found->second;
        ++counted.count;
        counted.form = form != nullptr ? form : counted.form;
        if (std::isfinite(entry.seconds)) {
            counted.seconds = counted.seconds.value_or(0) + entry.seconds;
        }
    }

    void leaveOut(std::string_view reason, std::uint64_t statements) {
        const bool hasRoom =
            sample_.leftOut.size() < reasonLimit || sample_.leftOut.contains(reason);
        sample_.leftOut[std::string(hasRoom ? reason : "other causes")] += statements;
    }

    void addToFamily(LoggedTransaction transaction) {
        std::vector<std::uint32_t> key;
        key.reserve(transaction.forms.size() + 1);
        for (const StatementForm* form : transaction.forms) {
            key.push_back(form->classNumber);
        }
        std::ranges::sort(key);
        key.erase(std::unique(key.begin(), key.end()), key.end());
        key.push_back(transaction.rollsBack ? 1 : 0);
        // Each family keeps one transaction, so at some point there is no room for more families.
        if (!families_.contains(key) && (families_.size() >= familyLimit || isFull_)) {
            return leaveOut(rareReason, transaction.forms.size());
        }
        FamilySampler& sampler = families_[key];
        sampleBytes_ -= sampler.bytes;
        sampler.add(std::move(transaction));
        sampleBytes_ += sampler.bytes;
        if (sampleBytes_ > sampleLimitBytes) {
            makeRoom();
        }
    }

    /// Cuts the largest samples down, until a quarter of the room is free.
    void makeRoom() {
        constexpr std::size_t wanted = sampleLimitBytes / 4 * 3;
        for (std::size_t each = wanted; each > 0 && sampleBytes_ > wanted; each = each / 4 * 3) {
            for (auto& [key, sampler] : families_) {
                sampleBytes_ -= sampler.bytes;
                while (sampler.bytes > each && sampler.byLot.size() > 1) {
                    sampler.keep(sampler.byLot.size() - 1);
                }
                sampleBytes_ += sampler.bytes;
            }
        }
        isFull_ = sampleBytes_ > wanted;
    }

    FormBook& book_;
    LogSample& sample_;
    workload::StatementGuard guard_;
    TransactionCutter cutter_;
    ClientCount clients_;
    /// By their classes' numbers, and whether they roll back.
    std::map<std::vector<std::uint32_t>, FamilySampler> families_;
    std::size_t sampleBytes_ = 0;
    bool isFull_ = false;
    std::string fingerprint_;
    std::size_t classBytes_ = 0;
};

} // namespace

Status sampleLog(const std::string& path, const std::string& database, const Tables& tables,
                 const Progress& progress, LogSample& sample) {
    constexpr std::uint64_t entriesBetweenReports = 256;
    workload::LogReader reader = FB_TRY(workload::LogReader::open(path));
    const std::unique_ptr<FormBook> book = FB_TRY(FormBook::open(tables, sample.forms));
    LogSampler sampler(database, *book, sample);
    std::uint64_t entries = 0;
    for (workload::LogEntry entry; FB_TRY(reader.next(entry)); ++entries) {
        if (entries % entriesBetweenReports == 0) {
            FB_TRY(report(progress, reader.progress()));
        }
        FB_TRY(sampler.add(entry));
    }
    sample.notes = reader.facts().notes();
    sampler.finish();
    return {};
}

} // namespace fernbench::inference
