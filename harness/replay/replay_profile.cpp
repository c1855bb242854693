#include "harness/replay/replay_profile.h"

#include "engine/base/text.h"
#include "harness/import/text_file.h"
#include "harness/replay/file_mark.h"
#include "harness/replay/play_options.h"
#include "harness/workload/toml/document.h"

#include <algorithm>
#include <filesystem>

namespace fernbench::replay {
namespace {

using workload::Document;

Result<std::string> pathForProfile(const std::string& path) {
    std::error_code error;
    const std::string whole = std::filesystem::absolute(path, error).string();
    if (!utf8Length(whole)) {
        return invalid("{}: a profile cannot hold a path that is not UTF-8", path);
    }
    return error ? path : whole;
}

Result<Document> phaseOfFile(const char* name, const char* key, const std::string& path,
                             const std::string& database, const Progress& progress) {
    Document phase = Document::object();
    phase["name"] = name;
    phase[key]["file"] = FB_TRY(pathForProfile(path));
    phase[key]["database"] = database;
    phase[key]["mark"] = FB_TRY(markOf(path, progress));
    return phase;
}

std::vector<std::string> commandOf(const ReplayChoice& choice) {
    std::vector<std::string> words{"replay", choice.log, "--schema", choice.dump};
    if (!choice.database.empty()) {
        words.insert(words.end(), {"--database", choice.database});
    }
    if (choice.speed != ReplayChoice().speed) {
        words.insert(words.end(), {"--speed", choice.speed});
    }
    return words;
}

std::string fileNameOf(const std::string& path) {
    return std::filesystem::path(path).filename().string();
}

} // namespace

Result<workload::ProfileSource> profileFor(const ReplayChoice& choice, const Progress& progress) {
    FB_TRY(Speed::parse(choice.speed));
    const OwnDatabase own = FB_TRY(findOwnDatabase(choice, partOf(progress, 0, 0.8)));
    const Document restoring = FB_TRY(
        phaseOfFile("restore", "restore", choice.dump, own.inDump, partOf(progress, 0.8, 0.9)));
    Document playing =
        FB_TRY(phaseOfFile("replay", "play", choice.log, own.inLog, partOf(progress, 0.9, 1)));
    playing["main"] = true;

    Document root = Document::object();
    root["title"] = "Replay of " + fileNameOf(choice.log);
    root["description"] = fmt::format(
        "Restores the tables and rows of {}, and plays the statements of {}. In the replay, a row "
        "is a statement.",
        fileNameOf(choice.dump), fileNameOf(choice.log));
    if (!own.note.empty()) {
        root["notes"] = Document::array({own.note});
    }
    root["parameters"][speedParameter] = choice.speed;
    root["parameters"][connectionsParameter] = std::to_string(PlayOptions().connections);
    root["phases"] = Document::array({restoring, playing});
    root["sweep"]["recovery"] = false;
    return workload::ProfileSource{workload::stemOf(choice.log), commandOf(choice),
                                   workload::tomlOf(root)};
}

Result<std::string> restorePhaseFor(const std::string& dump, const std::string& database,
                                    const Progress& progress) {
    const Document phase = FB_TRY(phaseOfFile("restore", "restore", dump, database, progress));
    Document root = Document::object();
    root["phases"].push_back(phase);
    return std::string(trimmed(workload::tomlOf(root))) + "\n";
}

Status relocateFiles(workload::ProfileSource& source, const std::string& log,
                     const std::string& dump) {
    if (log.empty() && dump.empty()) {
        return {};
    }
    const workload::Profile profile = FB_TRY(workload::readProfile(source.text, source.origin()));
    if ((!log.empty() && profile.log() == nullptr) || profile.dump() == nullptr) {
        return invalid("profile '{}' {}, so it has no use for {}", source.name,
                       log.empty() ? "restores no dump" : "plays no log",
                       log.empty() ? "--schema" : "--log");
    }
    Document root = FB_TRY(workload::documentOf(source.text, source.origin()));
    const auto relocate = [&](std::size_t index, const char* key,
                              const std::string& path) -> Status {
        Document& phases = root["phases"];
        Document& file = (phases.is_array() ? phases[index] : phases)[key];
        (file.is_object() ? file["file"] : file) = FB_TRY(pathForProfile(path));
        return {};
    };
    FB_TRY(log.empty() ? Status() : relocate(profile.mainPhase, "play", log));
    FB_TRY(dump.empty() ? Status() : relocate(0, "restore", dump));
    source.text = workload::tomlOf(root);

    std::vector<std::string>& words = source.command;
    const bool namesItsFiles = words.size() >= 4 && words[2] == "--schema" && words[0] != "run";
    for (const auto& [position, flag, path] :
         {std::tuple(1, "--log", log), std::tuple(3, "--schema", dump)}) {
        if (path.empty()) {
            continue;
        }
        if (namesItsFiles) {
            words[position] = path;
        } else if (const auto given = std::ranges::find(words, flag); words.end() - given > 1) {
            given[1] = path;
        } else {
            words.insert(words.end(), {flag, path});
        }
    }
    return {};
}

} // namespace fernbench::replay
