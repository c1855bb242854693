// A tuning run's answer in words and tables, with what can be done about it.
#pragma once

#include "charts/figure/table_picture.h"
#include "harness/plan/request.h"
#include "ui/model/view_state.h"
#include "ui/widgets/picture_widget.h"

class QPushButton;

namespace fernbench::ui {

class AnswerPage final : public QWidget {
    Q_OBJECT

public:
    AnswerPage(const RunStore& store, const ViewState& state);

    QWidget& tables() const { return *tables_; }
    /// The runs must be one tuning run.
    void redraw();

signals:
    void resumeWanted(const fernbench::Result<fernbench::run::Request>& request);
    void reportWanted();
    /// What was done, in words.
    void told(const QString& message);

private:
    /// A target's title, and what to do if it is chosen.
    using Offer = std::pair<QString, std::function<void()>>;

    const results::Run& run() const { return state_.runs().front(); }
    /// With several, the user picks one from a menu under the button.
    void offerUnder(QPushButton& button, const std::vector<Offer>& offers);
    void useSettings();
    void saveOptionFile();
    void copyServeCommand();
    void save(const Result<std::string>& text, const QString& suffix, const QString& name);
    void resume();

    const RunStore& store_;
    const ViewState& state_;
    QLabel* findings_ = plainLabel(Tone::Normal);
    QLabel* notesTitle_ = plainLabel(Tone::Heading);
    QLabel* notes_ = plainLabel(Tone::Normal);
    PictureWidget<charts::TablePicture>* tables_ = new PictureWidget<charts::TablePicture>;
    QPushButton* use_;
    QPushButton* optionFile_;
    QPushButton* serveCommand_;
    QPushButton* profile_;
    QPushButton* resume_;
};

} // namespace fernbench::ui
