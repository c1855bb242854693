#include "harness/workload/making/profile_draft.h"

#include "engine/base/text.h"
#include "harness/workload/generators/suggestions.h"
#include "harness/workload/making/starter_workload.h"
#include "harness/workload/making/typed_transaction.h"
#include "harness/workload/profile.h"

namespace fernbench::workload {

namespace {

const Document& partOf(const Document& table, const std::string& key) {
    static const Document nothing;
    return table.is_object() && table.contains(key) ? table.at(key) : nothing;
}

std::string typedText(const Document& value) {
    return value.is_string() ? value.get<std::string>() : (value.is_null() ? "" : value.dump());
}

/// Makes it a table if it is anything else.
Document& asTable(Document& value) {
    return value.is_object() ? value : value = Document::object();
}

/// An empty text removes the key, and a plain number is kept as one.
void setTyped(Document& table, const std::string& key, const std::string& text) {
    const Document number = Document::parse(text, nullptr, false);
    if (trimmed(text).empty()) {
        table.erase(key);
    } else {
        table[key] = number.is_number() && text.size() < 16 ? number : Document(text);
    }
}

void setSize(Document& phase, std::string_view size) {
    for (const char* key : {"rows", "duration", "times"}) {
        phase.erase(key);
    }
    size = trimmed(size);
    // 2M is a count and 2m a time.
    const bool isTime = !size.ends_with('M') && parseDuration(size);
    const bool isTimes = size.ends_with("times");
    setTyped(phase, isTimes ? "times" : (isTime ? "duration" : "rows"),
             std::string(trimmed(size.substr(0, size.size() - (isTimes ? 5 : 0)))));
}

/// The key keeps its place. An empty new name removes it.
void renameKey(Document& table, const std::string& former, const std::string& name) {
    Document renamed = Document::object();
    for (const auto& entry : table.items()) {
        if (entry.key() != former || !name.empty()) {
            renamed[entry.key() == former ? name : entry.key()] = entry.value();
        }
    }
    table = std::move(renamed);
}

void renameInMixes(Document& part, const std::string& former, const std::string& name) {
    if (part.is_object() && partOf(part, "mix").is_object()) {
        renameKey(part["mix"], former, name);
    } else if (part.is_structured()) {
        for (Document& inner : part) {
            renameInMixes(inner, former, name);
        }
    }
}

} // namespace

struct ProfileDraft::Tree {
    Document root{{"format", profileFormatVersion}, {"title", "My tables"}};
    /// The user's own generators by table and column, kept while a definition is being retyped.
    Document ownGenerators = Document::object();
};

ProfileDraft::ProfileDraft() : tree_(std::make_unique<Tree>()) {}
ProfileDraft::ProfileDraft(ProfileDraft&&) noexcept = default;
ProfileDraft& ProfileDraft::operator=(ProfileDraft&&) noexcept = default;
ProfileDraft::~ProfileDraft() = default;

Result<ProfileDraft> ProfileDraft::open(std::string_view toml) {
    ProfileDraft draft;
    draft.tree_->root = FB_TRY(documentOf(toml, "the profile"));
    return draft;
}

std::string ProfileDraft::text() const {
    return tomlOf(tree_->root);
}

std::string ProfileDraft::title() const {
    return typedText(partOf(tree_->root, "title"));
}

void ProfileDraft::setTitle(const std::string& title) {
    tree_->root["title"] = title;
}

void ProfileDraft::setParameter(const std::string& name, const std::string& value) {
    setTyped(asTable(tree_->root["parameters"]), name, value);
}

std::string ProfileDraft::dumpPath() const {
    const Document& all = partOf(tree_->root, "phases");
    if (!all.is_array() || all.empty()) {
        return {};
    }
    const Document& dump = partOf(all.front(), "restore");
    return typedText(dump.is_object() ? partOf(dump, "file") : dump);
}

std::string ProfileDraft::schemaText() const {
    return typedText(partOf(tree_->root, "schema"));
}

void ProfileDraft::setSchema(const schema::Schema& schema) {
    Document& root = tree_->root;
    const auto before = schema::readSchema(schemaText()).value_or(schema::Schema()).tables;
    for (const schema::TableSchema& table : before) {
        for (std::size_t position = 0; position < table.columns.size(); ++position) {
            const std::string& name = table.columns[position].name;
            const std::string given = generator(table.name, name);
            tree_->ownGenerators[table.name][name] =
                given == suggestedGenerator(table, position) ? "" : given;
        }
    }
    const auto isStarter = [&](const char* key) {
        return nlohmann::json(partOf(root, key)) == nlohmann::json(starterWorkload(before)[key]);
    };
    const bool isUntouched = before.empty() || (isStarter("operations") && isStarter("phases"));

    std::string sql;
    Document columns = Document::object();
    bool hasNewTable = false;
    for (std::size_t place = 0; place < schema.tables.size(); ++place) {
        const schema::TableSchema& table = schema.tables[place];
        sql += table.toSql() + ";\n";
        const bool isNew = std::ranges::count(before, table.name, &schema::TableSchema::name) == 0;
        hasNewTable = hasNewTable || isNew;
        const bool isRenamed = isNew && before.size() == schema.tables.size() &&
                               before[place].columns == table.columns;
        const Document& own =
            partOf(tree_->ownGenerators, isRenamed ? before[place].name : table.name);
        for (std::size_t position = 0; position < table.columns.size(); ++position) {
            const std::string& name = table.columns[position].name;
            const std::string given = typedText(partOf(own, name));
            columns[table.name][name] = given.empty() ? suggestedGenerator(table, position) : given;
        }
    }
    if (!schema.notices.empty() || hasNewTable) {
        root["notes"] = Document();
        for (const std::string& notice : schema.notices) {
            root["notes"].push_back("In the schema as it was given, " + notice + ".");
        }
    }
    root["schema"] = sql;
    root["columns"] = columns;
    if (isUntouched) {
        restartWorkload();
    }
}

void ProfileDraft::restartWorkload() {
    if (const auto read = schema::readSchema(schemaText())) {
        for (const char* key : {"published", "aliases", "description"}) {
            tree_->root.erase(key);
        }
        tree_->root.update(starterWorkload(read->tables));
        Document notes;
        for (const Document& note : partOf(tree_->root, "notes")) {
            if (!typedText(note).starts_with("The keys of table ")) {
                notes.push_back(note);
            }
        }
        for (const std::string& note : starterNotes(read->tables)) {
            notes.push_back(note);
        }
        tree_->root["notes"] = notes;
    }
}

std::string ProfileDraft::generator(const std::string& table, const std::string& column) const {
    return typedText(partOf(partOf(partOf(tree_->root, "columns"), table), column));
}

void ProfileDraft::setGenerator(const std::string& table, const std::string& column,
                                const std::string& text) {
    Document& generators = asTable(asTable(tree_->root["columns"])[table]);
    if (trimmed(text).empty()) {
        generators.erase(column);
    } else {
        generators[column] = text;
    }
}

std::vector<std::string> ProfileDraft::operations() const {
    std::vector<std::string> names;
    for (const auto& entry : partOf(tree_->root, "operations").items()) {
        names.push_back(entry.key());
    }
    return names;
}

std::vector<DraftTransaction> ProfileDraft::transactions() const {
    std::vector<DraftTransaction> all;
    for (const auto& entry : partOf(tree_->root, "operations").items()) {
        if (entry.value().contains("sql")) {
            all.push_back(typedFormOf(entry.key(), entry.value()));
        }
    }
    return all;
}

std::string ProfileDraft::addTransaction() {
    std::string name = "transaction";
    for (int number = 2; partOf(tree_->root, "operations").contains(name); ++number) {
        name = fmt::format("transaction_{}", number);
    }
    asTable(tree_->root["operations"])[name]["sql"] = Document::array();
    const std::vector<DraftPhase> all = phases();
    if (!all.empty() && tree_->root["phases"].is_array()) {
        const auto main = std::find_if(all.begin(), all.end() - 1,
                                       [](const DraftPhase& phase) { return phase.isMain; });
        if (Document& phase = tree_->root["phases"][*main->origin];
            partOf(phase, "mix").is_object()) {
            phase["mix"][name] = 1;
        }
    }
    return name;
}

Status ProfileDraft::setTransaction(const std::string& former, const DraftTransaction& typed) {
    if (typed.name.empty()) {
        return invalid("the transaction needs a name");
    }
    if (typed.name != former && partOf(tree_->root, "operations").contains(typed.name)) {
        return invalid("there is an operation '{}' already", typed.name);
    }
    if (!typed.hasBlocks) {
        Document operation = FB_TRY(operationOf(typed));
        Document& edited = asTable(tree_->root["operations"])[former];
        if (edited.contains("sql")) {
            for (const auto& entry : edited.items()) {
                if (entry.key() != "sql" && entry.key() != "with") {
                    operation[entry.key()] = entry.value();
                }
            }
        }
        edited = std::move(operation);
    }
    renameKey(tree_->root["operations"], former, typed.name);
    renameInMixes(tree_->root["phases"], former, typed.name);
    return {};
}

void ProfileDraft::removeOperation(const std::string& name) {
    renameKey(tree_->root["operations"], name, {});
    renameInMixes(tree_->root["phases"], name, {});
}

std::optional<TypedLine> ProfileDraft::lineIn(const DraftTransaction& typed, int line) const {
    return typedLineOf(typed, text(), line);
}

std::vector<DraftPhase> ProfileDraft::phases() const {
    std::vector<DraftPhase> all;
    for (const Document& phase : partOf(tree_->root, "phases")) {
        const auto field = [&](const char* key) { return typedText(partOf(phase, key)); };
        DraftPhase& made = all.emplace_back(DraftPhase{
            field("name"),
            field("times").empty() ? field("rows") + field("duration") : field("times") + " times",
            field("threads"), field("batch"), parseSwitch(field("main")).value_or(false),
            parseSwitch(field("bulk")).value_or(false), field("sql")});
        for (const auto& share : partOf(phase, "mix").items()) {
            made.mix.emplace_back(share.key(), typedText(share.value()));
        }
        made.hasOtherWork =
            !(field("load") + field("build") + field("groups") + field("restore") + field("play"))
                 .empty();
        made.origin = all.size() - 1;
    }
    return all;
}

void ProfileDraft::setPhases(const std::vector<DraftPhase>& phases) {
    const Document before = partOf(tree_->root, "phases");
    Document& after = tree_->root["phases"] = Document::array();
    for (const DraftPhase& phase : phases) {
        Document& made = asTable(after.emplace_back(
            phase.origin && before.is_array() ? before.at(*phase.origin) : Document()));
        const bool isStatement = !trimmed(phase.sql).empty();
        made["name"] = phase.name;
        for (const auto& [key, isOn] :
             {std::pair("main", phase.isMain), std::pair("bulk", phase.isBulk && !isStatement)}) {
            isOn ? void(made[key] = true) : void(made.erase(key));
        }
        setSize(made, isStatement ? "" : phase.size);
        setTyped(made, "threads", isStatement ? "" : phase.threads);
        setTyped(made, "batch", isStatement ? "" : phase.batch);
        setTyped(made, "sql", phase.sql);
        made.erase("mix");
        if (!isStatement && !phase.hasOtherWork) {
            Document& mix = asTable(made["mix"]);
            for (const auto& [operation, weight] : phase.mix) {
                setTyped(mix, operation, weight);
            }
        }
    }
}

} // namespace fernbench::workload
