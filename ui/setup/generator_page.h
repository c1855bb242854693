// The editor's page for the columns' generators, with a preview of what they make.
#pragma once

#include "harness/workload/making/profile_draft.h"
#include "ui/model/generator_model.h"
#include "ui/setup/distribution_picture.h"
#include "ui/widgets/picture_widget.h"
#include "ui/widgets/row_table.h"

class QComboBox;

namespace fernbench::ui {

class GeneratorPage final : public QWidget {
public:
    /// `changed` is called after each change to the draft.
    GeneratorPage(workload::ProfileDraft& draft, std::function<void()> changed);
    /// Takes the tables and their generators from the draft.
    void reload();
    /// Null while the draft has a mistake.
    void preview(std::shared_ptr<const workload::Workload> workload);

private:
    void listColumns();
    void refreshPreview();

    workload::ProfileDraft& draft_;
    std::vector<schema::TableSchema> tables_;
    std::shared_ptr<const workload::Workload> workload_;
    int previews_ = 0; ///< Only the latest is shown.
    QComboBox* table_;
    GeneratorModel* generators_;
    QTableView* columns_ = new QTableView;
    PictureWidget<DistributionPicture>* distribution_ = new PictureWidget<DistributionPicture>;
    RowTable* rows_ = new RowTable;
    QLabel* problem_ = plainLabel(Tone::Problem);
};

} // namespace fernbench::ui
