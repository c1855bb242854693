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
    /// It reads a file, builds indexes or has groups, so it has neither a mix nor a statement of
    /// its own.
    bool hasOtherWork = false;
    /// Its place among the draft's phases; none for a new one.
    std::optional<std::size_t> origin;
};

/// An operation that is written in SQL.
struct DraftTransaction {
    std::string name;
    std::string sql;        ///< Statements, between semicolons.
    std::string parameters; ///< Lines of `name = generator`.
    /// It repeats some statements, which the two texts show but cannot give back.
    bool hasBlocks = false;
};

/// A line of one of those texts, counted from one.
struct TypedLine {
    int number = 0;
    bool isOfParameters = false;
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

    void setParameter(const std::string& name, const std::string& value);

    /// The dump that its first phase restores, in place of a schema; empty if there is none.
    std::string dumpPath() const;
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
    std::vector<DraftTransaction> transactions() const;
    /// Adds one without statements, with the weight 1 in the main phase's mix. Returns its name.
    std::string addTransaction();
    /// Replaces the one named `former`, in the mixes too. After a failure nothing has changed.
    Status setTransaction(const std::string& former, const DraftTransaction& typed);
    /// Also from the mixes.
    void removeOperation(const std::string& name);
    /// Where a line of `text()` lies in a transaction, as that was last given out or set.
    std::optional<TypedLine> lineIn(const DraftTransaction& typed, int line) const;

    std::vector<DraftPhase> phases() const;
    void setPhases(const std::vector<DraftPhase>& phases);

private:
    struct Tree;
    std::unique_ptr<Tree> tree_;
};

} // namespace fernbench::workload
