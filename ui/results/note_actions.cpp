#include "ui/results/note_actions.h"

#include "ui/widgets/widgets.h"

#include <QInputDialog>
#include <QMenu>

namespace fernbench::ui {

void addNoteActions(QMenu& menu, FigureView& view, QPoint point,
                    const std::function<std::optional<NotedTrial>(const std::string&)>& trialOf) {
    const charts::Figure& figure = view.figure();
    const charts::Lane* lane = figure.hasOverview ? view.laneAt(point) : nullptr;
    if (const auto trial = lane != nullptr ? trialOf(lane->label) : std::nullopt) {
        const double position = view.positionAt(point);
        const auto pin = [pins = trial->pins, save = trial->savePins,
                          seconds = trial->series.secondsAt(position)](const QString& text) {
            if (!text.trimmed().isEmpty()) {
                std::vector<results::Mark> all = pins;
                all.push_back({results::Mark::Kind::Note, seconds, text.trimmed().toStdString()});
                save(all);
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
    if (auto trial = flag != nullptr ? trialOf(figure.lanes[flag->lane].label) : std::nullopt) {
        if (std::erase_if(trial->pins, [&](const results::Mark& pin) {
                return pin.text == flag->text &&
                       trial->series.position(pin.seconds) == flag->position;
            }) > 0) {
            menu.addAction("Remove this note", &view,
                           [pins = trial->pins, save = trial->savePins] { save(pins); });
        }
    }
}

} // namespace fernbench::ui
