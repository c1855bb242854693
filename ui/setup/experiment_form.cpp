#include "ui/setup/experiment_form.h"

#include "charts/figure/lettering.h"
#include "engine/base/text.h"
#include "harness/results/analysis/entries.h"
#include "harness/settings/setting_table.h"
#include "ui/widgets/file_line.h"
#include "ui/widgets/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>
#include <QToolButton>

#include <array>

namespace fernbench::ui {
namespace {

using charts::qt;

enum SizeKind { InRows, InTime };

/// The settings that are shown without asking for more.
constexpr std::array everyday{"memory",
                              "ft.checkpoint_interval",
                              "ft.checkpoint_pacing",
                              "ft.compression",
                              "durability",
                              "threads",
                              "batch"};

Result<std::string> normaliseWeight(std::string_view text) {
    return fmt::format("{}", FB_TRY(workload::parseWeight(text)));
}

} // namespace

QFormLayout* ExperimentForm::addSection(QWidget& page, const QString& title) {
    auto* column = static_cast<QVBoxLayout*>(page.layout());
    if (!title.isEmpty()) {
        column->addSpacing(4);
        column->addWidget(plainLabel(Tone::Heading, title));
    }
    auto* form = new QFormLayout;
    form->setVerticalSpacing(4);
    column->addLayout(form);
    return form;
}

ExperimentForm::ExperimentForm(workload::ProfileSource source, const workload::Profile& profile,
                               std::string dataFile)
    : base_{.profile = std::move(source), .dataFile = std::move(dataFile)},
      problem_(plainLabel(Tone::Problem)), serverSettings_(plainLabel(Tone::Muted)) {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(14, 12, 14, 10);
    column->addWidget(
        plainLabel(Tone::Heading, qt(profile.title.empty() ? base_.profile.name : profile.title)));
    column->addWidget(plainLabel(
        Tone::Muted, qt(profile.description.empty() ? base_.dataFile : profile.description)));
    if (const std::size_t count = profile.notes.size(); count > 0) {
        const std::string rest =
            count > 1 ? fmt::format(" The profile's editor has all {} notes.", count) : "";
        QLabel* notes = plainLabel(Tone::Muted, qt(profile.notes.front() + rest));
        notes->setObjectName("profileNotes");
        column->addWidget(notes);
    }
    problem_->setObjectName("formProblem");
    column->addWidget(problem_);

    const workload::Phase& main = profile.phases[profile.mainPhase];
    addWorkload(profile);

    workload::Settings settings = profile.settings;
    for (const auto& [name, own] :
         {std::pair("threads", main.threads), std::pair("batch", main.batch)}) {
        FB_CHECK(!own || settings.set(name, std::to_string(*own)));
    }
    const auto table = workload::settingTable();
    QFormLayout& usual = *addSection(*this, "Settings");
    for (const char* name : everyday) {
        add(settingField(usual, *std::ranges::find(table, name, &workload::SettingInfo::name),
                         settings.text(name)));
    }
    addSweep(profile);
    auto* more = new QWidget;
    (new QVBoxLayout(more))->setContentsMargins({});
    QFormLayout& others = *addSection(*more, {});
    for (const workload::SettingInfo& info : table) {
        if (std::ranges::count(everyday, info.name) == 0) {
            add(settingField(others, info, settings.text(std::string(info.name))));
        }
    }
    auto* disclosure = new QToolButton;
    disclosure->setText("More settings");
    disclosure->setProperty("disclosure", true);
    disclosure->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    disclosure->setArrowType(Qt::RightArrow);
    disclosure->setIconSize({10, 10});
    connect(disclosure, &QToolButton::clicked, more, [more, disclosure] {
        more->setVisible(more->isHidden());
        disclosure->setArrowType(more->isHidden() ? Qt::RightArrow : Qt::DownArrow);
    });
    more->hide();
    column->addWidget(disclosure);
    column->addWidget(more);
    serverSettings_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    column->addWidget(serverSettings_);
    if (const workload::Published& published = profile.published; !published.source.empty()) {
        column->addWidget(plainLabel(Tone::Heading, "Published"));
        column->addWidget(plainLabel(
            Tone::Muted,
            qt(published.source + " " + published.summary +
               (published.figures.empty()
                    ? ""
                    : " After a run, the view of all phases sets its figures beside yours."))));
    }
    column->addStretch();
    results::Choices lists;
    for (const auto& [name, values] : profile.sweep.varied) {
        lists.emplace_back(name, join(values, ", "));
        if (std::ranges::count(fields_, name, &Field::key) == 0) {
            serverSweep_.varied.emplace_back(name, values);
        }
    }
    take(lists);
}

void ExperimentForm::addSweep(const workload::Profile& profile) {
    QFormLayout& form = *addSection(*this, "Sweep");
    sweepHint_ = plainLabel(Tone::Muted);
    sweepHint_->setObjectName("sweepHint");
    form.addRow(sweepHint_);
    repeats_ = new QSpinBox;
    repeats_->setObjectName("repeats");
    repeats_->setRange(1, 20);
    repeats_->setValue(static_cast<int>(profile.sweep.repeats));
    addFormRow(
        form, "Repeats",
        "Rounds of all trials, in alternating order. They show how much of a difference is noise.",
        repeats_);
    recovery_ = new QCheckBox;
    recovery_->setObjectName("recovery");
    addFormRow(
        form, "Time recovery",
        "Ends each trial by writing on, killing the engine with its log near its largest, and "
        "opening it again.",
        recovery_);
}

void ExperimentForm::showSweep() {
    if (sweepHint_ == nullptr) {
        return;
    }
    QStringList parts;
    for (const Field& field : fields_) {
        if (const std::size_t count = field.values().size(); count > 1) {
            parts += qt(fmt::format("{} values of {}", count, results::shortName(field.key)));
        }
    }
    showText(
        *sweepHint_,
        parts.isEmpty()
            ? "Type several values into a setting, as in 5s, 20s, 60s, to run a trial for each."
            : "A trial for each of " + parts.join(" and ") + ".");
    if (const bool isSweep = !parts.isEmpty(); std::exchange(wasSweep_, isSweep) != isSweep) {
        recovery_->setChecked(wasSweep_);
    }
}

void ExperimentForm::addWorkload(const workload::Profile& profile) {
    if (base_.profile.command.front() == "load") {
        return;
    }
    QFormLayout& work = *addSection(*this, "Workload");
    if (const auto load = std::ranges::find_if(profile.phases, &workload::Phase::loadsFile);
        load != profile.phases.end()) {
        dataFile_ = new QLineEdit(qt(base_.dataFile));
        dataFile_->setObjectName("data");
        dataFile_->setAccessibleName("Data file");
        dataFile_->setToolTip("Real data compresses as yours will; generated rows need no file.");
        dataFile_->setPlaceholderText(load->rows ? "Data file, or synthetic" : "Data file");
        work.addRow(withBrowseButton(dataFile_, dataFileFilter));
    }
    const workload::Phase& main = profile.phases[profile.mainPhase];
    const auto sized = std::ranges::find_if_not(profile.phases, &workload::Phase::isOneOff);
    if (const workload::Phase& phase =
            main.isOneOff() && sized != profile.phases.end() ? *sized : main;
        phase.rows || phase.times || phase.duration) {
        addSize(work, phase);
        if (phase.loadsFile) {
            connect(dataFile_, &QLineEdit::textChanged, this, [this](const QString& path) {
                size_->setEnabled(path.isEmpty());
                sizeKind_->setEnabled(path.isEmpty());
            });
        }
    }
    const bool hasMix = profile.operations.size() > 1 && !main.loadsFile && !main.isOneOff();
    for (std::size_t i = 0; hasMix && i < profile.operations.size(); ++i) {
        const auto share = std::ranges::find(main.mix, i, &workload::Share::operation);
        const std::string& name = profile.operations[i].name;
        add(lineField(
            work, "Mix: " + qt(name), "Its weight among the operations of the main phase.",
            {"mix." + name, fmt::format("{}", share != main.mix.end() ? share->weight : 0),
             normaliseWeight}));
    }
    for (const auto& [name, value] : profile.parameters) {
        add(lineField(
            work, qt(name), "A parameter of this profile, which its generators or statements use.",
            {name, value, [](std::string_view text) { return std::string(trimmed(text)); },
             profile.sweep.valuesOf(name) != nullptr}));
        fields_.back().editor->setPlaceholderText(profile.lookups.contains(name) ? "from the data"
                                                                                 : "");
    }
}

void ExperimentForm::addSize(QFormLayout& form, const workload::Phase& main) {
    originalSize_ = {main.duration ? InTime : InRows,
                     qt(main.duration
                            ? workload::spellDuration(*main.duration)
                            : workload::spellCount(main.rows.value_or(main.times.value_or(1))))};
    sizeKind_ = new QComboBox;
    sizeKind_->setObjectName("sizeKind");
    sizeKind_->setAccessibleName("Kind of size");
    sizeKind_->setToolTip("Equal rows compare contents and size; equal time compares stalls.");
    sizeKind_->addItems({"Rows", "Duration"});
    sizeKind_->setCurrentIndex(originalSize_.first);
    sizeKind_->setFixedWidth(formLabelWidth);
    size_ = new QLineEdit(originalSize_.second);
    size_->setObjectName("size");
    size_->setAccessibleName("Size");
    size_->setToolTip(plainTip("The size of the main phase. Contents are compared only after equal "
                               "work, so only when it is in rows."));
    form.addRow(sizeKind_, size_);
    connect(sizeKind_, &QComboBox::currentIndexChanged, this, [this](int kind) {
        size_->setText(kind == originalSize_.first ? originalSize_.second
                                                   : (kind == InRows ? "1M" : "30s"));
    });
}

void ExperimentForm::add(Field field) {
    connect(field.editor, &QLineEdit::textChanged, this, &ExperimentForm::showSweep);
    connect(field.editor, &QLineEdit::editingFinished, this, &ExperimentForm::showProblems);
    fields_.push_back(std::move(field));
}

void ExperimentForm::showProblems() {
    QStringList problems;
    for (const Field& field : fields_) {
        if (const auto checked = field.check(); !checked) {
            problems += qt(checked.error().message);
        }
    }
    showText(*problem_, problems.join("\n"));
}

workload::Experiment ExperimentForm::experiment() const {
    workload::Experiment experiment = base_;
    if (dataFile_ != nullptr) {
        experiment.dataFile = dataFile_->text().toStdString();
    }
    for (const Field& field : fields_) {
        if (const std::string value = field.normalise(field.value()).value_or(field.value());
            value != field.original && field.values().size() == 1) {
            experiment.changes.emplace_back(field.key, value);
        }
    }
    if (size_ != nullptr && size_->isEnabled() &&
        std::pair(sizeKind_->currentIndex(), size_->text()) != originalSize_) {
        // An empty field must be refused, and not taken for the profile's own size.
        (sizeKind_->currentIndex() == InRows ? experiment.rows : experiment.duration) =
            size_->text().isEmpty() ? " " : size_->text().toStdString();
    }
    return experiment;
}

Result<run::Request> ExperimentForm::request() const {
    run::Request request{experiment()};
    workload::Sweep& sweep = request.experiment.sweep;
    sweep = serverSweep_;
    sweep.repeats = repeats_->value();
    for (const Field& field : fields_) {
        if (const std::vector<std::string> values = field.values(); values.size() > 1) {
            FB_TRY(sweep.add(field.key, values));
        }
    }
    request.steering.measuresRecovery = recovery_->isChecked();
    return request;
}

void ExperimentForm::takeDuration(const workload::Experiment& other) {
    if (size_ != nullptr && other.profile.text == base_.profile.text) {
        sizeKind_->setCurrentIndex(InTime);
        size_->setText(qt(other.duration));
    }
}

std::vector<std::string>
ExperimentForm::take(const std::vector<std::pair<std::string, std::string>>& changes) {
    base_.changes.clear();
    std::vector<std::string> varied;
    QStringList others;
    for (const auto& [key, values] : serverSweep_.varied) {
        others += qt(key + "=" + join(values, ", "));
    }
    for (const auto& [key, value] : changes) {
        const auto field = std::ranges::find(fields_, key, &Field::key);
        if (serverSweep_.valuesOf(key) != nullptr ||
            (field != fields_.end() && field->values().size() > 1)) {
            varied.push_back(key);
        } else if (field == fields_.end()) {
            base_.changes.emplace_back(key, value);
            others += qt(key) + "=" + qt(value);
        } else {
            field->editor->setText(qt(value));
        }
    }
    showText(*serverSettings_, others.isEmpty() ? "" : "Also:\n" + others.join("\n"));
    showProblems();
    showSweep();
    return varied;
}

} // namespace fernbench::ui
