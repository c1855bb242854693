#include "ui/results/answer_page.h"

#include "charts/figure/lettering.h"
#include "harness/results/analysis/tuning_answer.h"
#include "harness/results/tables/tuning_tables.h"
#include "harness/tuning/space/answer_file.h"
#include "harness/tuning/space/dial.h"
#include "harness/tuning/tuner.h"
#include "ui/results/more_time_dialog.h"
#include "ui/results/settings_actions.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>
#include <QPushButton>
#include <QVBoxLayout>

#include <algorithm>

namespace fernbench::ui {

namespace {

using charts::qt;
using results::TargetTuning;

bool isImproved(const TargetTuning& target) {
    return target.verdict == TargetTuning::Verdict::Improved;
}

bool hasVerdict(const TargetTuning& target) {
    return target.verdict != TargetTuning::Verdict::Open;
}

bool hasOptionFile(const TargetTuning& target) {
    const Result<targets::TargetInfo> info = targets::findTarget(target.target);
    return hasVerdict(target) && info && info->usesServer;
}

bool hasServeCommand(const TargetTuning& target) {
    return !target.serveCommand.empty();
}

/// Whether one target's changes would change another of the run's too.
bool touchesOthers(const TargetTuning& target, const std::vector<TargetTuning>& all) {
    return std::ranges::any_of(all, [&](const TargetTuning& other) {
        const Result<targets::TargetInfo> info = targets::findTarget(other.target);
        return &other != &target && info &&
               std::ranges::any_of(target.changes, [&](const results::SettingChange& change) {
                   return tuning::appliesTo(*info, change.setting);
               });
    });
}

} // namespace

AnswerPage::AnswerPage(const RunStore& store, const ViewState& state)
    : store_(store), state_(state) {
    setBackgroundRole(QPalette::Window);
    setAutoFillBackground(true);
    findings_->setObjectName("answer");
    findings_->setFont(charts::fontOf(13));
    notes_->setObjectName("answerNotes");
    auto* buttons = new QHBoxLayout;
    const auto add = [&](const char* name, const QString& text, const QString& help, auto slot) {
        auto* button = new QPushButton(text);
        button->setObjectName(name);
        button->setToolTip(plainTip(help));
        connect(button, &QPushButton::clicked, this, slot);
        buttons->addWidget(button);
        return button;
    };
    use_ =
        add("useAnswer", "Use these settings",
            "Fills the form with the baseline and the confirmed changes", &AnswerPage::useSettings);
    optionFile_ = add("saveOptionFile", "Save my.cnf…",
                      "The baseline and the confirmed changes, for a server to start with",
                      &AnswerPage::saveOptionFile);
    serveCommand_ =
        add("copyServeCommand", "Copy serve command",
            "The command that serves a store with the baseline and the confirmed changes",
            &AnswerPage::copyServeCommand);
    profile_ = add("saveProfile", "Save profile…",
                   "This workload, with the baseline and the confirmed changes", [this] {
                       save(tuning::tunedProfile(run()), "toml", qt(run().summary.profile));
                   });
    add("exportReport", "Export report…", "The answer with its charts, as a PDF or a web page",
        &AnswerPage::reportWanted);
    resume_ = add("resume", "Resume", "Goes on from the trials so far", &AnswerPage::resume);
    buttons->addStretch();
    buttons->setContentsMargins(14, 5, 14, 5);
    buttons->setSpacing(6);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(scrollingColumn("Answer", {findings_, tables_, notesTitle_, notes_}), 1);
    column->addLayout(buttons);
    orderTabStops(*findChild<QScrollArea*>(), *buttons);
}

void AnswerPage::redraw() {
    const results::RunSummary& summary = run().summary;
    const std::vector<TargetTuning>& targets = summary.tuning->targets;
    const std::vector<std::string> notes = results::tuningNotes(run(), results::Reader::Window);
    showText(*findings_,
             charts::joined(results::tuningFindings(run(), results::Reader::Window), "\n\n"));
    tables_->setPicture(charts::TablePicture(results::tuningTables(run())));
    showText(*notesTitle_, notes.empty() ? "" : "How it was measured");
    showText(*notes_, charts::joined(notes, "\n\n"));
    use_->setVisible(std::ranges::any_of(targets, isImproved));
    optionFile_->setVisible(std::ranges::any_of(targets, hasOptionFile));
    serveCommand_->setVisible(std::ranges::any_of(targets, hasServeCommand));
    profile_->setVisible(std::ranges::any_of(targets, hasVerdict));
    resume_->setVisible(summary.state != results::State::Running && !summary.isImported);
    resume_->setText(summary.state == results::State::Finished ? "More time…" : "Resume");
}

void AnswerPage::offerUnder(QPushButton& button, const std::vector<Offer>& offers) {
    if (offers.size() == 1) {
        offers.front().second();
        return;
    }
    auto* menu = new QMenu(this);
    menu->setObjectName("answerMenu");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const auto& [title, act] : offers) {
        menu->addAction(charts::visible(title).replace('&', "&&"), this, act);
    }
    menu->popup(button.mapToGlobal(button.rect().bottomLeft()));
}

// The form holds one value of a setting, so changes that targets share are taken one target's at a
// time.
void AnswerPage::useSettings() {
    const std::vector<TargetTuning>& targets = run().summary.tuning->targets;
    const bool goTogether = std::ranges::none_of(targets, [&](const TargetTuning& target) {
        return isImproved(target) && touchesOthers(target, targets);
    });
    std::vector<results::TrialSummary> answers;
    for (const TargetTuning& target : targets) {
        if (!isImproved(target)) {
            continue;
        }
        if (answers.empty() || !goTogether) {
            answers.push_back({.target = target.target, .title = target.title});
        } else {
            answers.back().title += " and " + target.title;
        }
        for (const results::SettingChange& change : target.changes) {
            answers.back().variation.emplace_back(change.setting, change.to);
        }
    }
    std::vector<Offer> offers;
    offers.reserve(answers.size());
    for (const results::TrialSummary& answer : answers) {
        offers.emplace_back(qt(answer.title), [this, summary = run().summary, answer] {
            store_.proposeSettings(summary, answer);
        });
    }
    offerUnder(*use_, offers);
}

void AnswerPage::saveOptionFile() {
    std::vector<Offer> offers;
    for (const TargetTuning& target : run().summary.tuning->targets) {
        if (hasOptionFile(target)) {
            offers.emplace_back(qt(target.title),
                                [this, text = tuning::tunedOptionFile(run(), target.target),
                                 name = qt(target.target)] { save(text, "cnf", name); });
        }
    }
    offerUnder(*optionFile_, offers);
}

void AnswerPage::copyServeCommand() {
    const std::vector<TargetTuning>& targets = run().summary.tuning->targets;
    const QString command =
        charts::visible(qt(std::ranges::find_if(targets, hasServeCommand)->serveCommand));
    QGuiApplication::clipboard()->setText(command);
    emit told("Copied: " + command);
}

void AnswerPage::save(const Result<std::string>& text, const QString& suffix, const QString& name) {
    if (!text) {
        openMessage(window(), "Nothing to save", inWindowWords(text.error().message));
        return;
    }
    askToSave(*window(), QString(name).replace('/', '-') + "-tuned." + suffix, *text,
              [this](const QString& path) { emit told("Saved " + path); });
}

void AnswerPage::resume() {
    if (const Result<run::Request> rest = tuning::resumption(run(), std::nullopt);
        rest && run().summary.state != results::State::Finished) {
        emit resumeWanted(rest);
        return;
    }
    const MoreTimeDialog* dialog = opened(new MoreTimeDialog(run(), window()));
    connect(dialog, &QDialog::accepted, this,
            [this, dialog] { emit resumeWanted(dialog->request()); });
}

} // namespace fernbench::ui
