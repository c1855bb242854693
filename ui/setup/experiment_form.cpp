#include "ui/setup/experiment_form.h"

#include "charts/figure/lettering.h"
#include "engine/base/text.h"
#include "harness/plan/sweep_points.h"
#include "harness/replay/play_options.h"
#include "harness/results/analysis/limits.h"
#include "harness/settings/setting_table.h"
#include "ui/setup/form_section.h"
#include "ui/setup/profile_fields.h"
#include "ui/setup/size_fields.h"
#include "ui/setup/sweep_fields.h"
#include "ui/setup/typed_rate.h"
#include "ui/widgets/widgets.h"

#include <QFormLayout>
#include <QLineEdit>
#include <QStyle>

#include <array>
#include <map>

namespace fernbench::ui {
namespace {

using charts::qt;
using workload::Settings;

/// The settings that are shown without asking for more. So is each that the profile varies.
constexpr auto everyday = std::to_array<std::string_view>(
    {"memory", "durability", "threads", "batch", "ft.checkpoint_interval", "ft.checkpoint_pacing",
     "ft.compression", "innodb.redo_size", "myisam.partitions"});

QString headingFor(const workload::SettingInfo& setting) {
    const auto all = targets::allTargets();
    const auto owner = std::ranges::find_if(
        all, [&](const targets::TargetInfo& target) { return target.takes(setting.name); });
    return qt(owner != all.end() ? std::string_view(owner->title)
                                 : Settings::groupOf(setting.name));
}

} // namespace

ExperimentForm::ExperimentForm(workload::ProfileSource source, const workload::Profile& profile,
                               std::string dataFile)
    : base_{{.profile = std::move(source), .dataFile = std::move(dataFile)}},
      isReplay_(profile.log() != nullptr), problem_(plainLabel(Tone::Problem)),
      serverSettings_(plainLabel(Tone::Muted)) {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(12, 8, 8, 8);
    column->setSpacing(4);
    addIntroduction(profile);
    const bool isLoad = base_.experiment.profile.command.front() == "load";
    FormSection& work = addSection("Workload");
    size_ = isLoad ? nullptr : new SizeFields(work.rows(), profile, base_.experiment.dataFile);
    if (isMadeOfLog(profile)) {
        add(parameterFields(work.rows(), profile));
    }
    addSettings(profile, work);
    addLimits(work.rows());
    serverSettings_->setObjectName("otherSettings");
    serverSettings_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    column->addWidget(serverSettings_);
    add(mixFields(addSection("Mix").rows(), profile));
    if (!isMadeOfLog(profile)) {
        add(parameterFields(addSection("Parameters").rows(), profile));
    }
    sweep_ = new SweepFields(addSection("Sweep").rows(), profile);
    addPublished(profile.published);
    column->addStretch();
    takeLists(profile.sweep);
    showState();
}

FormSection& ExperimentForm::addSection(const QString& title) {
    layout()->addWidget(sections_.emplace_back(new FormSection(title)));
    return *sections_.back();
}

void ExperimentForm::addIntroduction(const workload::Profile& profile) {
    const workload::Experiment& own = base_.experiment;
    layout()->addWidget(
        plainLabel(Tone::Heading, qt(profile.title.empty() ? own.profile.name : profile.title)));
    layout()->addWidget(plainLabel(
        Tone::Muted, qt(profile.description.empty() ? own.dataFile : profile.description)));
    if (const std::size_t count = profile.notes.size(); count > 0) {
        const std::string rest =
            count > 1 ? fmt::format(" The profile's editor has all {} notes.", count) : "";
        QLabel* notes = plainLabel(Tone::Muted, inWindowWords(profile.notes.front() + rest));
        notes->setObjectName("profileNotes");
        layout()->addWidget(notes);
    }
    problem_->setObjectName("formProblem");
    layout()->addWidget(problem_);
}

void ExperimentForm::addSettings(const workload::Profile& profile, FormSection& work) {
    const workload::Phase& main = profile.phases[profile.mainPhase];
    Settings settings = profile.settings;
    for (const auto& [name, own] :
         {std::pair("threads", main.threads), std::pair("batch", main.batch)}) {
        FB_CHECK(!own || settings.set(name, std::to_string(*own)));
    }
    std::map<std::string_view, FormSection*> byGroup;
    for (const workload::SettingInfo& info : workload::settingTable()) {
        if (const std::string_view group = Settings::groupOf(info.name);
            !group.empty() && !byGroup.contains(group)) {
            byGroup[group] = &addSection(headingFor(info));
        }
    }
    byGroup[""] = &addSection("All targets");
    for (const workload::SettingInfo& info : workload::settingTable()) {
        const FormSection* ofGroup = byGroup.at(Settings::groupOf(info.name));
        const bool isUsual = std::ranges::count(everyday, info.name) > 0 ||
                             profile.sweep.valuesOf(info.name) != nullptr;
        QFormLayout& rows = isUsual ? ofGroup->rows() : ofGroup->rarerRows();
        add({settingField(isRate(info.name) ? work.rows() : rows, info, settings.text(info.name))});
    }
}

void ExperimentForm::addLimits(QFormLayout& form) {
    limits_ = new QLineEdit;
    limits_->setObjectName("limits");
    limits_->setPlaceholderText("none; e.g. p99<20ms");
    addFormRow(form, "Limits", results::limitHelp, limits_);
    connect(limits_, &QLineEdit::textChanged, this, &ExperimentForm::showSweep);
    connect(limits_, &QLineEdit::editingFinished, this, &ExperimentForm::showProblems);
}

Result<std::vector<results::Limit>> ExperimentForm::limits() const {
    return within("“Limits”", results::parseLimits(limits_->text().toStdString()));
}

void ExperimentForm::addPublished(const workload::Published& published) {
    if (!published.source.empty()) {
        addSection("Published")
            .rows()
            .addRow(plainLabel(
                Tone::Muted,
                qt(published.source + " " + published.summary +
                   (published.figures.empty() ? ""
                                              : " After a run, the view of all phases sets its "
                                                "figures beside yours."))));
    }
}

void ExperimentForm::add(const std::vector<Field>& fields) {
    for (const Field& field : fields) {
        connect(field.editor, &QLineEdit::textChanged, this, &ExperimentForm::showSweep);
        connect(field.editor, &QLineEdit::editingFinished, this, &ExperimentForm::showProblems);
        fields_.push_back(field);
    }
}

void ExperimentForm::setScope(const std::vector<std::string>& targets,
                              const std::optional<targets::ServerAddress>& server) {
    base_.targets = targets;
    base_.server = server;
    showState();
}

bool ExperimentForm::applies(std::string_view key) const {
    if ((base_.server && Settings::groupOf(key) == Settings::serverGroup) ||
        (isReplay_ && !replay::appliesToReplay(key))) {
        return false;
    }
    const bool needsServer = key == workload::settingOf(&Settings::patience).name;
    const auto isFor = [&](const std::string& name) {
        const Result<targets::TargetInfo> target = targets::findTarget(name);
        return target && target->takes(key) && !run::isServersOwn(base_, *target, key) &&
               (target->isServed || !needsServer);
    };
    return !Settings::isSetting(key) || std::ranges::any_of(base_.targets, isFor) ||
           (base_.targets.empty() && Settings::groupOf(key).empty());
}

void ExperimentForm::showState() {
    for (Field& field : fields_) {
        field.setShown(applies(field.key));
    }
    for (FormSection* section : sections_) {
        section->followRows();
    }
    QStringList others;
    for (const auto& [key, values] : base_.experiment.sweep.varied) {
        others += applies(key) ? QStringList(qt(key + "=" + join(values, ", "))) : QStringList();
    }
    for (const auto& [key, value] : base_.experiment.changes) {
        others += applies(key) ? QStringList(qt(key) + "=" + qt(value)) : QStringList();
    }
    if (base_.experiment.seed != workload::Experiment().seed) {
        others += QString("seed %1").arg(base_.experiment.seed);
    }
    QStringList lines = others.isEmpty() ? others : QStringList("Also:") + others;
    const auto usesServer = [](const std::string& name) {
        return targets::findTarget(name).value_or(targets::TargetInfo()).usesServer;
    };
    if (base_.server && std::ranges::any_of(base_.targets, usesServer)) {
        lines.prepend("Your server keeps its own memory, durability and engine settings.");
    }
    showText(*serverSettings_, lines.join("\n"));
    showProblems();
    showSweep();
}

void ExperimentForm::showSweep() {
    sweep_->follow(fields_, limits().value_or(std::vector<results::Limit>()));
}

void ExperimentForm::showProblems() {
    QStringList problems;
    for (const Field& field : fields_) {
        if (const auto checked = field.check(); field.isShown && !checked) {
            problems += inWindowWords(checked.error().message);
        }
    }
    const auto parsed = limits();
    if (!parsed) {
        problems += qt(parsed.error().message);
    }
    limits_->setProperty("invalid", !parsed);
    limits_->style()->polish(limits_);
    showText(*problem_, problems.join("\n"));
}

workload::Experiment ExperimentForm::experiment() const {
    workload::Experiment experiment = base_.experiment;
    experiment.sweep = {};
    std::erase_if(experiment.changes,
                  [this](const auto& change) { return !applies(change.first); });
    for (const Field& field : fields_) {
        if (const std::vector<std::string> values = field.values();
            field.isShown && values.size() == 1) {
            if (const std::string value = field.normalise(values.front()).value_or(values.front());
                value != field.original) {
                experiment.changes.emplace_back(field.key, value);
            }
        }
    }
    if (size_ != nullptr) {
        size_->applyTo(experiment);
    }
    return experiment;
}

Result<run::Request> ExperimentForm::request() const {
    run::Request request{experiment(), base_.targets};
    request.origin = base_.origin;
    request.limits = FB_TRY(limits());
    workload::Sweep& sweep = request.experiment.sweep;
    sweep = base_.experiment.sweep;
    std::erase_if(sweep.varied, [this](const auto& varied) { return !applies(varied.first); });
    for (const Field& field : fields_) {
        if (const std::vector<std::string> values = field.values();
            field.isShown && values.size() > 1) {
            FB_TRY(sweep.add(field.key, values));
        }
    }
    sweep_->applyTo(request);
    return request;
}

Result<run::Request> ExperimentForm::requestFor(const std::vector<std::string>& targets) {
    const run::Request scope = base_;
    setScope(targets, std::nullopt);
    Result<run::Request> asked = request();
    setScope(scope.targets, scope.server);
    return asked;
}

void ExperimentForm::takeDuration(const workload::Experiment& other) {
    if (size_ != nullptr && other.profile.text == base_.experiment.profile.text) {
        size_->take(other);
    }
}

void ExperimentForm::put(const Field& field, const std::string& text) {
    field.setText(text);
    for (FormSection* section : sections_) {
        section->reveal(*field.editor);
    }
}

void ExperimentForm::takeLists(const workload::Sweep& sweep) {
    for (const auto& [name, values] : sweep.varied) {
        if (const auto field = std::ranges::find(fields_, name, &Field::key);
            field != fields_.end()) {
            put(*field, join(values, ", "));
        } else {
            base_.experiment.sweep.varied.emplace_back(name, values);
        }
    }
}

std::vector<std::string> ExperimentForm::take(const results::Choices& changes) {
    base_.experiment.changes.clear();
    std::vector<std::string> varied;
    for (const auto& [key, value] : changes) {
        const auto field = std::ranges::find(fields_, key, &Field::key);
        if (base_.experiment.sweep.valuesOf(key) != nullptr ||
            (field != fields_.end() && field->values().size() > 1)) {
            varied.push_back(key);
        } else if (field == fields_.end()) {
            base_.experiment.changes.emplace_back(key, value);
        } else {
            put(*field, value);
        }
    }
    showState();
    return varied;
}

void ExperimentForm::fill(const run::Request& past, const results::Choices& variation) {
    for (const Field& field : fields_) {
        field.setText(field.original);
    }
    // What came in a bundle still needs the user's consent.
    base_.origin = past.origin == run::Request::Origin::Bundle ? past.origin : base_.origin;
    base_.experiment.sweep = {};
    base_.experiment.seed = past.experiment.seed;
    base_.experiment.fileChoices = past.experiment.fileChoices;
    results::Choices changes = past.experiment.changes;
    changes.insert(changes.end(), variation.begin(), variation.end());
    take(changes);
    workload::Sweep others = past.experiment.sweep;
    std::erase_if(others.varied, [&](const workload::Sweep::Varied& varied) {
        return std::ranges::count(variation, varied.first, &results::Choices::value_type::first) >
               0;
    });
    takeLists(others);
    if (size_ != nullptr) {
        size_->take(past.experiment);
    }
    showState();
    limits_->setText(qt(results::spell(past.limits)));
    sweep_->take(past);
}

} // namespace fernbench::ui
