// A profile while it is edited. What the editor has no field for is kept as it is, but for
// comments.

#pragma once

#include "engine/schema/create_table.h"

#include <memory>

namespace fernbench::workload {

struct DraftPhase {
    std::string name;
    /// `200K` rows, `30s`, or `3 times`. Empty for a phase that has no size of its own.
    std::string size;
    std::string threads;
    std::string batch;
    bool isMain = false;
    bool isBulk = false;
    /// If set, it runs this statement in place of a mix.
    std::string sql;
    /// Operations and their weights, as typed.
    std::vector<std::pair<std::string, std::string>> mix;
    /// It loads a file, builds indexes or has groups, so it has neither a mix nor a statement of
    /// its own.
    bool hasOtherWork = false;
    /// Its place among the draft's phases; none for a new one.
    std::optional<std::size_t> origin;
};

class ProfileDraft {
public:
    ProfileDraft();
    /// It need only be valid TOML.
    static Result<ProfileDraft> open(std::string_view toml);
    ProfileDraft(ProfileDraft&&) noexcept;
    ProfileDraft& operator=(ProfileDraft&&) noexcept;
    ~ProfileDraft();

    std::string text() const;

    std::string title() const;
    void setTitle(const std::string& title);

    std::string schemaText() const;
    /// New columns get generators, and the others keep theirs. The operations and phases follow the
    /// tables until the user has changed them.
    void setSchema(const schema::Schema& schema);
    /// Replaces the operations and phases by ones that suit the tables.
    void restartWorkload();
    std::string generator(const std::string& table, const std::string& column) const;
    /// An empty text leaves it to the column's name and type.
    void setGenerator(const std::string& table, const std::string& column, const std::string& text);

    std::vector<std::string> operations() const;
    std::vector<DraftPhase> phases() const;
    void setPhases(const std::vector<DraftPhase>& phases);

private:
    struct Tree;
    std::unique_ptr<Tree> tree_;
};

} // namespace fernbench::workload
