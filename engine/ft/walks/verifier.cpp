#include "engine/ft/walks/verifier.h"

namespace fernbench::ft {
namespace {

Status need(bool condition, std::string_view otherwise) {
    return condition ? Status() : fail(ErrorCode::Damaged, "{}", otherwise);
}

Status verifyRun(const Run& run, const KeyRange& bounds, bool isLeaf) {
    const Run::Summary& summary = run.summary();
    FB_TRY(need(summary.erased.within(bounds).bytes() == summary.erased.bytes(),
                "a range delete lies outside its buffer"));
    if (summary.messages == 0) {
        return {};
    }
    const auto index = run.isWritten() ? FB_TRY(run.readIndex()) : nullptr;
    const auto filter = run.isWritten() ? FB_TRY(run.readFilter()) : nullptr;
    RunReader reader(run, {}, ReadPurpose::Verify);
    std::uint64_t messages = 0;
    std::uint64_t deletes = 0;
    std::string first;
    std::string previous;
    for (std::size_t number = 0; const BlockPtr block = FB_TRY(reader.next()); ++number) {
        for (std::size_t i = 0; i < block->size(); ++i, ++messages) {
            const Message message = (*block)[i];
            if (messages == 0) {
                first = message.key;
            }
            FB_TRY(need(messages == 0 || message.key > previous, "a run's keys are out of order"));
            FB_TRY(need(!isLeaf || message.kind == MessageKind::Put,
                        "a leaf holds a delete or an upsert"));
            FB_TRY(need(!filter || filter->mayContain(checksum(message.key)),
                        "a filter lacks one of its keys"));
            deletes += message.kind == MessageKind::Delete ? 1 : 0;
            previous = message.key;
        }
        FB_TRY(need(!index || index->keys()[number] == previous,
                    "a run's index does not match its blocks"));
    }
    FB_TRY(need(bounds.contains(first) && bounds.contains(previous),
                "a run lies outside its node's range"));
    return need(messages == summary.messages && deletes == summary.deletes &&
                    KeyBounds(first, previous) == summary.bounds,
                "a run does not hold what its node says");
}

struct Verifier {
    const Progress& progress;
    double leaves = 0;
    double done = 0;
    TreeId tree{};
    std::vector<Damage> found;

    void checkRuns(const std::vector<RunPtr>& runs, const KeyRange& bounds, bool isLeaf) {
        for (const RunPtr& run : runs) {
            if (const Error* loss = run->loss()) {
                found.push_back({tree, bounds.from, bounds.to, loss->message});
            } else if (const Status status = verifyRun(*run, bounds, isLeaf); !status) {
                const KeyBounds& keys = run->summary().bounds;
                found.push_back({tree, std::string(keys.low()), std::string(keys.high()),
                                 status.error().message});
            }
        }
    }

    Status checkNode(const Node& node, const KeyRange& bounds) {
        for (std::size_t i = 0; i < node.children.size(); ++i) {
            const Child& child = node.children[i];
            const KeyRange own{child.lowKey, i + 1 < node.children.size()
                                                 ? node.children[i + 1].lowKey
                                                 : bounds.to};
            if (own.empty() || (i == 0 && own.from != bounds.from)) {
                found.push_back({tree, own.from, own.from, "a node's pivots are out of order"});
            }
            checkRuns(child.buffer, own, false);
            if (child.leaf) {
                checkRuns({child.leaf}, own, true);
            }
            FB_TRY(child.node ? checkNode(*child.node, own) : report(progress, ++done, leaves));
        }
        return {};
    }
};

} // namespace

Result<std::vector<Damage>> verify(const Version& version, const Progress& progress) {
    Verifier verifier{progress};
    for (const auto& [id, tree] : version.trees) {
        verifier.leaves += isDraft(id) ? 0 : static_cast<double>(tree->totals().leaves);
    }
    for (const auto& [id, tree] : version.trees) {
        if (!isDraft(id)) {
            verifier.tree = id;
            verifier.checkRuns(tree->inbox, {}, false);
            FB_TRY(verifier.checkNode(*tree->root, {}));
        }
    }
    return std::move(verifier.found);
}

} // namespace fernbench::ft
