// A table of the operations and classes of statement that can be sorted, above all that is known of
// the chosen one.
#pragma once

#include "charts/figure/table_picture.h"
#include "ui/model/class_model.h"
#include "ui/model/view_state.h"
#include "ui/widgets/picture_widget.h"

#include <QSplitter>

class QTableView;

namespace fernbench::ui {

class ClassPanel final : public QSplitter {
public:
    explicit ClassPanel(const ViewState& state);

    QWidget& details() const { return *details_; }
    /// There must be a run.
    void redraw();

private:
    results::OperationComparison compare() const;
    void fitColumns();
    void showDetails(const results::OperationComparison& all);

    const ViewState& state_;
    ClassModel* classes_;
    QTableView* grid_;
    QLabel* name_ = plainLabel(Tone::Normal);
    PictureWidget<charts::TablePicture>* details_ = new PictureWidget<charts::TablePicture>;
    QStringList fittedTo_; ///< The heads for which the columns' widths were chosen.
    bool isRefilling_ = false;
};

} // namespace fernbench::ui
