#include "ui/shell/help_topics.h"

#include "charts/figure/lettering.h"
#include "ui/data/care_dialog.h"
#include "ui/data/data_view.h"
#include "ui/results/class_panel.h"
#include "ui/results/export_dialog.h"
#include "ui/results/history_panel.h"
#include "ui/results/more_time_dialog.h"
#include "ui/results/run_view.h"
#include "ui/results/side_panel.h"
#include "ui/results/stall_panel.h"
#include "ui/results/summary_panel.h"
#include "ui/results/tree_panel.h"
#include "ui/setup/briefing_dialog.h"
#include "ui/setup/load_dialog.h"
#include "ui/setup/log_dialog.h"
#include "ui/setup/profile_editor.h"
#include "ui/setup/scratch_dialog.h"
#include "ui/setup/server_dialog.h"
#include "ui/setup/target_picker.h"
#include "ui/setup/transaction_page.h"
#include "ui/setup/tune_dialog.h"
#include "ui/setup/watch_dialog.h"
#include "ui/shell/change_bar.h"
#include "ui/shell/leftover_banner.h"

#include <QTabBar>
#include <QTabWidget>

namespace fernbench::ui {

namespace {

template <typename Part>
bool isPart(const QWidget& widget) {
    return dynamic_cast<const Part*>(&widget) != nullptr;
}

std::function<bool(const QWidget&)> isNamed(const QString& name) {
    return [name](const QWidget& widget) { return widget.objectName() == name; };
}

bool hasRuns(const QWidget& widget) {
    const auto* view = qobject_cast<const RunView*>(&widget);
    return view != nullptr && !view->runs().empty();
}

bool showsAnswer(const QWidget& widget) {
    return hasRuns(widget) && static_cast<const RunView&>(widget).state().showsAnswer();
}

bool showsTuning(const QWidget& widget) {
    return hasRuns(widget) && static_cast<const RunView&>(widget).state().view().needsTuning;
}

bool warnsOfShortSweep(const QWidget& widget) {
    return isPart<BriefingDialog>(widget) && widget.findChild<QWidget*>("shortSweep") != nullptr;
}

/// Tabs stand for the page that they show.
const QWidget& pageMeantBy(const QWidget& widget) {
    const auto* tabs = qobject_cast<const QTabWidget*>(
        qobject_cast<const QTabBar*>(&widget) != nullptr ? widget.parentWidget() : &widget);
    return tabs != nullptr && tabs->currentWidget() != nullptr ? *tabs->currentWidget() : widget;
}

} // namespace

std::span<const HelpTopic> helpTopics() {
    static const std::vector<HelpTopic> topics{
        {isPart<ExportDialog>, "window.md#exporting"},
        {isNamed("limitsDialog"), "deciding.md#limits"},
        {isPart<TuneDialog>, "tuning.md#in-the-window"},
        {isPart<MoreTimeDialog>, "tuning.md#in-the-window"},
        {isPart<SummaryPanel>, "deciding.md#deciding"},
        {isPart<LoadDialog>, "loading.md#options"},
        {isPart<LogDialog>, "window.md#your-query-log"},
        {isPart<CareDialog>, "window.md#care-of-a-store"},
        {isPart<WatchDialog>, "window.md#watching-a-server"},
        {isPart<TransactionPage>, "window.md#your-own-transactions"},
        {isPart<ProfileEditor>, "window.md#your-own-tables"},
        {isPart<ServerDialog>, "servers.md#your-own-server"},
        {isPart<ScratchDialog>, "long-runs.md#the-disk"},
        {warnsOfShortSweep, "measuring.md#sweeps"},
        {isPart<BriefingDialog>, "servers.md#profiles-and-bundles-from-others"},
        {isPart<LeftoverBanner>, "long-runs.md#when-something-dies"},
        {isNamed("likeForLike"), "targets.md#like-for-like"},
        {isPart<TargetPicker>, "targets.md#targets"},
        {isPart<ChangeBar>, "window.md#changes-in-mid-run"},
        {isPart<HistoryPanel>, "window.md#the-history"},
        {isNamed("recovery"), "measuring.md#recovery"},
        {isNamed("Sweep"), "window.md#sweeps"},
        {isNamed("InnoDB"), "targets.md#the-private-server"},
        {isNamed("form"), "window.md#the-form"},
        {isPart<ClassPanel>, "measuring.md#operations-and-classes"},
        {isPart<TreePanel>, "window.md#the-tree"},
        {isPart<StallPanel>, "measuring.md#stalls"},
        {isPart<SidePanel>, "measuring.md#fairness"},
        {isPart<DataView>, "window.md#the-data-tab"},
        {showsAnswer, "tuning.md#reading-the-answer"},
        {showsTuning, "tuning.md#in-the-window"},
        {hasRuns, "window.md#the-views"},
        {isNamed("compare"), "window.md#the-history"},
        {isNamed("live"), "window.md#running"},
    };
    return topics;
}

HelpPlace helpFor(const QWidget& widget) {
    const auto topics = helpTopics();
    for (const QWidget* part = &pageMeantBy(widget); part != nullptr; part = part->parentWidget()) {
        const auto topic =
            std::ranges::find_if(topics, [part](const HelpTopic& one) { return one.isFor(*part); });
        if (topic != topics.end()) {
            return {topic->section,
                    hasRuns(*part) && !showsTuning(*part)
                        ? charts::qt(static_cast<const RunView*>(part)->state().view().title)
                        : QString()};
        }
    }
    return {};
}

} // namespace fernbench::ui
