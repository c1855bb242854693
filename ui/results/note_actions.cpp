#include "ui/results/note_actions.h"

#include "charts/figure/lettering.h"
#include "ui/widgets/widgets.h"

#include <QInputDialog>
#include <QMenu>

namespace fernbench::ui {

namespace {

/// It refers to no run, so that it outlives a change of them while a menu or a dialog is open.
struct NotedTrial {
    RunStore::Id run;
    std::size_t trial;
    std::vector<results::Mark> pins;

    explicit NotedTrial(const results::Entry& entry)
        : run(entry.run->summary.id), trial(entry.trial - entry.run->trials.data()),
          pins(entry.trial->pins) {}
};

} // namespace

void addNoteActions(QMenu& menu, FigureView& view, QPoint point, const ViewState& state,
                    RunStore& store) {
    const charts::Figure& figure = view.figure();
    const charts::Lane* lane = figure.hasOverview ? view.laneAt(point) : nullptr;
    if (const auto entry = lane != nullptr ? state.entryNamed(lane->label) : std::nullopt) {
        const double position = view.positionAt(point);
        const auto pin = [&store, noted = NotedTrial(*entry),
                          seconds =
                              state.seriesOf(*entry).secondsAt(position)](const QString& text) {
            if (!text.trimmed().isEmpty()) {
                std::vector<results::Mark> all = noted.pins;
                all.push_back({results::Mark::Kind::Note, seconds, text.trimmed().toStdString()});
                store.setPins(noted.run, noted.trial, all);
            }
        };
        const QString question = plainTip(charts::qt(
            fmt::format("A note on {}, at {}:", lane->label, figure.axis.label(position, true))));
        menu.addAction("Pin a note here…", &view, [&view, question, pin] {
            auto* dialog = new QInputDialog(&view);
            dialog->setWindowTitle("Pin a note");
            dialog->setLabelText(question);
            QObject::connect(opened(dialog), &QInputDialog::textValueSelected, &view, pin);
        });
    }
    const charts::Flag* flag = view.flagAt(point);
    if (const auto entry =
            flag != nullptr ? state.entryNamed(figure.lanes[flag->lane].label) : std::nullopt) {
        const results::PhaseSeries series = state.seriesOf(*entry);
        NotedTrial noted(*entry);
        if (std::erase_if(noted.pins, [&](const results::Mark& pin) {
                return pin.text == flag->text && series.position(pin.seconds) == flag->position;
            }) > 0) {
            menu.addAction("Remove this note", &view,
                           [&store, noted] { store.setPins(noted.run, noted.trial, noted.pins); });
        }
    }
}

} // namespace fernbench::ui
