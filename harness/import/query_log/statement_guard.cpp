#include "harness/import/query_log/statement_guard.h"

#include "harness/import/query_log/guard/passes.h"

namespace fernbench::workload {
namespace {

/// It must be harmless whichever of its versioned comments a server runs. The first reading that
/// needs an edit is the last, since the edited text is checked anew.
LeftOut checkEachReading(std::string_view statement, std::string_view ownSchema, bool isElsewhere,
                         guard::Survey& survey) {
    const LeftOut fault = guard::surveyTokens(statement, survey);
    if (fault == LeftOut::Several) { // A routine is that too, and has a better reason.
        guard::Reading first{{survey, 0}, ownSchema, isElsewhere, survey.edits};
        return guard::checkStatement(first) == LeftOut::Program ? LeftOut::Program : fault;
    }
    FB_GUARD(fault);
    for (unsigned skipped = 0; skipped < (1U << survey.conditions.size()); ++skipped) {
        guard::Reading reading{{survey, skipped}, ownSchema, isElsewhere, survey.edits};
        const LeftOut leftOut = guard::checkStatement(reading);
        if (leftOut != LeftOut::No && (leftOut != LeftOut::Empty || skipped == 0)) {
            return leftOut;
        }
        if (!survey.edits.empty()) {
            break;
        }
    }
    return LeftOut::No;
}

void applyEdits(guard::Survey& survey, std::string& out) {
    std::ranges::sort(survey.edits, {}, [](const guard::Edit& edit) {
        return std::pair(edit.place.data(), edit.place.size());
    });
    out.clear();
    const char* done = survey.text.data();
    for (const auto& [place, replacement] : survey.edits) {
        if (place.data() >= done) {
            out.append(done, place.data()).append(replacement);
            done = place.data() + place.size();
        }
    }
    out.append(done, survey.text.data() + survey.text.size());
}

} // namespace

std::string_view reasonFor(LeftOut leftOut) {
    switch (leftOut) {
    case LeftOut::No:
        return "";
    case LeftOut::Empty:
        return "it is only a comment";
    case LeftOut::WholeSchema:
        return "it creates, changes, drops or chooses a schema";
    case LeftOut::OtherSchema:
        return "it is on another schema";
    case LeftOut::Accounts:
        return "it is on accounts";
    case LeftOut::Files:
        return "it is on files";
    case LeftOut::Plugins:
        return "it is on plugins";
    case LeftOut::Replication:
        return "it is on replication";
    case LeftOut::Server:
        return "it is on the whole server or its global settings";
    case LeftOut::Setting:
        return "it changes a setting that is not known to be harmless";
    case LeftOut::TextRules:
        return "it could change how statements are read";
    case LeftOut::Program:
        return "it is on a routine, a trigger or an event";
    case LeftOut::Prepared:
        return "it prepares or executes other text";
    case LeftOut::Engine:
        return "it names an engine that could reach outside the schema";
    case LeftOut::Function:
        return "it calls a function that could reach outside the schema";
    case LeftOut::Several:
        return "it is several statements in one";
    case LeftOut::Unclear:
        return "it is cut, or servers could read it differently";
    case LeftOut::Unknown:
        break;
    }
    return "it is not of a kind that is known to be harmless";
}

GuardedStatement StatementGuard::check(std::string_view statement, std::string_view defaultSchema) {
    const bool isElsewhere =
        !defaultSchema.empty() && !equalIgnoringCase(defaultSchema, ownSchema_);
    guard::Survey survey;
    LeftOut leftOut = checkEachReading(statement, ownSchema_, isElsewhere, survey);
    if (leftOut == LeftOut::No && !survey.edits.empty()) {
        // What is sent is checked as it stands, so no mistake in an edit can let anything through.
        applyEdits(survey, rewritten_);
        survey = {};
        leftOut = checkEachReading(rewritten_, {}, false, survey);
        if (leftOut == LeftOut::No && !survey.edits.empty()) {
            leftOut = LeftOut::Unclear;
        }
    }
    return {leftOut, leftOut == LeftOut::No ? survey.text : std::string_view()};
}

} // namespace fernbench::workload
