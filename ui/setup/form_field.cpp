#include "ui/setup/form_field.h"

#include "charts/figure/lettering.h"
#include "harness/settings/sweep.h"
#include "ui/widgets/widgets.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QStyle>

namespace fernbench::ui {

using charts::qt;

std::string FormField::value() const {
    return editor->text().toStdString();
}

// "1,000" is one value, where that makes sense.
std::vector<std::string> FormField::values() const {
    const std::string text = value();
    const bool isList = text.find(", ") != std::string::npos || !normalise(text);
    return takesList && isList ? workload::splitValues(text) : std::vector{text};
}

Status FormField::check() const {
    for (const std::string& one : values()) {
        FB_TRY(within(key, normalise(one)));
    }
    return values().size() > 1 ? workload::Sweep().add(key, values()) : Status();
}

void addFormRow(QFormLayout& form, const QString& title, const QString& help, QWidget* editor) {
    QLabel* label = plainLabel(Tone::Normal, title);
    label->setFixedWidth(formLabelWidth);
    label->setToolTip(plainTip(help));
    editor->setToolTip(plainTip(help));
    editor->setAccessibleName(title);
    form.addRow(label, editor);
}

FormField lineField(QFormLayout& form, const QString& title, const QString& help, FormField field) {
    field.editor = new QLineEdit(qt(field.original));
    field.editor->setObjectName(qt(field.key));
    QObject::connect(field.editor, &QLineEdit::editingFinished, field.editor, [field] {
        field.editor->setProperty("invalid", !field.check());
        field.editor->style()->polish(field.editor);
    });
    addFormRow(form, title, help, field.editor);
    return field;
}

FormField settingField(QFormLayout& form, const workload::SettingInfo& info,
                       const std::string& value) {
    using Kind = workload::SettingInfo::Kind;
    FormField field{std::string(info.name), value,
                    [&info](std::string_view text) { return info.normalise(text); }};
    const QString help = qt(fmt::format("{}\n{}: {}", info.help, info.name, info.describeRange()));
    if (info.kind == Kind::Bytes || info.kind == Kind::Duration || info.kind == Kind::Count) {
        return lineField(form, qt(info.title), help, std::move(field));
    }
    auto* box = new QComboBox;
    box->setObjectName(qt(info.name));
    QStringList choices = qt(info.range).split(',') << qt(value);
    if (choices.size() == 3) {
        choices += choices[0] + ", " + choices[1];
    }
    choices.removeDuplicates();
    box->addItems(choices);
    box->setCurrentText(qt(value));
    box->setEditable(true);
    box->setCompleter(nullptr);
    box->setInsertPolicy(QComboBox::NoInsert);
    field.editor = box->lineEdit();
    addFormRow(form, qt(info.title), help, box);
    return field;
}

} // namespace fernbench::ui
