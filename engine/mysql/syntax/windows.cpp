// OVER, and the WINDOW clause.
#include "engine/base/text.h"
#include "engine/mysql/syntax/grammar.h"

namespace fernbench::mysql::syntax {
namespace {

struct FrameEnd {
    int side = 0; ///< Negative for PRECEDING, and positive for FOLLOWING.
    std::int64_t distance = 0;
};

FrameEnd readFrameEnd(Cursor& in, bool isRange) {
    if (in.accept("current", "row")) {
        return {};
    }
    FrameEnd end{.distance = Window::Frame::unbounded};
    if (!in.accept("unbounded")) {
        if (isRange && (in.kind() == TokenKind::Number || in.atAny({"interval", "?"}))) {
            in.lack("a RANGE frame with a distance");
        }
        in.lackIfAt("?", "a parameter in a window's frame");
        // No result has so many rows, and sums of such distances do not overflow.
        constexpr std::uint64_t farthest = Window::Frame::unbounded / 4;
        end.distance = static_cast<std::int64_t>(std::min(in.wholeNumber(), farthest));
    }
    end.side = in.at("preceding") ? -1 : 1;
    in.expectAny({"preceding", "following"});
    return end;
}

Window::Frame readFrame(Cursor& in) {
    const bool isRange = in.at("range");
    in.advance();
    const bool hasBothEnds = in.accept("between");
    const FrameEnd first = readFrameEnd(in, isRange);
    FrameEnd last;
    if (hasBothEnds) {
        in.expect("and");
        last = readFrameEnd(in, isRange);
    }
    const Window::Frame frame{isRange, first.side * first.distance, last.side * last.distance};
    if (first.side > last.side || frame.first == Window::Frame::unbounded ||
        frame.last == -Window::Frame::unbounded) {
        in.fail(refuse(Errno::WrongUsage, "A window's frame cannot end before it starts"));
    }
    in.lackIfAt("exclude", "EXCLUDE in a window's frame");
    return frame;
}

WindowScope::Written readWindow(Cursor& in) {
    WindowScope::Written written;
    in.expect("(");
    if (in.atName() && !in.at("groups")) {
        written.base = lowered(in.name());
    }
    if (in.accept("partition", "by")) {
        written.window.partition = readList(in, readExpression);
    }
    written.window.order = readOrder(in);
    in.lackIfAt("groups", "a GROUPS frame");
    written.hasFrame = in.atAny({"rows", "range"});
    if (written.hasFrame) {
        written.window.frame = readFrame(in);
    }
    in.expect(")");
    return written;
}

/// Fills in what it takes from its base. The copies count as nodes.
void inherit(Cursor& in, WindowScope::Written& written) {
    const auto found = in.windows->named.find(written.base);
    if (found == in.windows->named.end()) {
        in.fail(
            refuse(Errno::UnknownWindow, "Window name '{}' is not defined", excerpt(written.base)));
        return;
    }
    const WindowScope::Written& base = found->second.definition;
    Window& window = written.window;
    if (!window.partition.empty() || (!window.order.empty() && !base.window.order.empty()) ||
        (base.hasFrame && (written.hasFrame || !window.order.empty()))) {
        in.fail(refuse(Errno::WrongUsage, "A window cannot replace a part of the window '{}'",
                       excerpt(written.base)));
    }
    in.countNodes(found->second.nodeCount);
    if (in.hasFailed()) {
        return;
    }
    window.partition = base.window.partition;
    if (window.order.empty()) {
        window.order = base.window.order;
    }
    if (base.hasFrame) {
        written.hasFrame = true;
        window.frame = base.window.frame;
    }
}

} // namespace

void readOver(Cursor& in, const std::shared_ptr<CallClauses>& clauses) {
    WindowScope::Written over =
        in.at("(") ? readWindow(in) : WindowScope::Written{.base = lowered(in.name())};
    if (over.base.empty()) {
        clauses->window = std::move(over.window);
    } else if (in.windows == nullptr) {
        in.fail(refuse(Errno::MisplacedWindowFunction,
                       "You cannot use a window function in this context"));
    } else {
        in.windows->references.push_back({clauses, std::move(over)});
    }
}

void readNamedWindows(Cursor& in) {
    // With no scope, a call within a definition cannot refer to it, which would make a cycle.
    WindowScope* scope = in.windows;
    do {
        const Level level(in);
        const std::string name = lowered(in.name());
        in.expect("as");
        const std::size_t nodesBefore = in.nodeCount();
        in.windows = nullptr;
        WindowScope::Written definition = readWindow(in);
        in.windows = scope;
        if (!definition.base.empty()) {
            inherit(in, definition);
        }
        scope->height = std::max(scope->height, level.height());
        if (!scope->named
                 .try_emplace(
                     name, WindowScope::Named{std::move(definition), in.nodeCount() - nodesBefore})
                 .second) {
            in.fail(refuse(Errno::WrongUsage, "Window '{}' is defined twice", excerpt(name)));
        }
    } while (in.accept(","));
}

void settleWindows(Cursor& in) {
    WindowScope& scope = *in.windows;
    if (scope.references.empty() && scope.named.empty()) {
        return;
    }
    for (WindowScope::Reference& reference : scope.references) {
        inherit(in, reference.over);
        reference.clauses->window = std::move(reference.over.window);
    }
    in.sink(scope.height);
    scope = {};
}

} // namespace fernbench::mysql::syntax
