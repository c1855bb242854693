// The one owner of the user's choices of how to see a shelf's runs: the view, the zoom, the cursor,
// the hidden trials and the tracks. Panels read it, change it and follow its signals.
#pragma once

#include "charts/views/view.h"
#include "ui/model/run_store.h"

#include <QObject>

namespace fernbench::ui {

/// A change of runs clears the hidden trials and the tree's zoom. If no run stays, it also clears
/// the zoom, the cursor, the view, the phase, the axis and the layout. The chosen tracks stay.
class ViewState final : public QObject {
    Q_OBJECT

public:
    /// The store is its parent.
    ViewState(RunStore& store, Shelf shelf);

    Shelf shelf() const { return shelf_; }
    std::span<const results::Run> runs() const { return store_.runs(shelf_); }
    /// What is on show, so that an export can show the same.
    charts::FigureOptions options() const;
    const charts::ViewDescriptor& view() const;
    /// Empty unless it has reached the phase on show.
    std::optional<results::Entry> entryNamed(const std::string& label) const;
    /// Of such an entry, along the axis on show.
    results::PhaseSeries seriesOf(const results::Entry& entry) const;

    // These signal `changed`. Another phase or axis clears the zoom and the cursor.
    void setView(charts::View view);
    void setPhase(std::string phase);
    void setAxis(results::Axis axis);
    /// Empty for the automatic width.
    void setAverage(std::optional<double> seconds);
    void setLogarithmic(bool isLogarithmic);
    void setInRows(bool inRows);
    /// Empty for the usual ones.
    void setTracks(std::vector<results::Metric> tracks);
    void setOperationTracks(std::vector<results::Metric> tracks);
    /// The last track stays.
    void toggleTrack(results::Metric metric);
    void toggleHidden(const std::string& label);

    // Of a tuning run. These signal `changed` too.

    /// Whether its answer stands in the place of the view. It does once the run has ended, unless
    /// a trial is open, and until a view is chosen.
    bool showsAnswer() const { return showsAnswer_; }
    void showAnswer();
    /// Shows that trial's course beside its baseline's, and hides other targets. The answer and the
    /// tuner's views close it.
    void openTrial(std::size_t trial);
    void focusTrial(std::size_t trial);
    void setTarget(std::string target);
    /// Empty for each limited figure.
    void setAgainst(std::optional<results::Limit::Figure> figure);

    /// Of the course's axis; empty for all of it.
    std::optional<charts::Stretch> zoom() const { return zoom_; }
    void setZoom(std::optional<charts::Stretch> range);

    /// Under the pointer, or else where it was left.
    std::optional<double> cursor() const { return hovered_ ? hovered_ : pinned_; }
    std::optional<double> hovered() const { return hovered_; }
    std::optional<double> pinned() const { return pinned_; }
    void hover(std::optional<double> position);
    void pinCursor(std::optional<double> position);
    /// Where the trees are pictured: under the pointer only while that is over the course.
    std::optional<double> treeCursor() const { return followsCourse_ ? cursor() : pinned_; }

    /// Whether a trial is being measured, on this shelf or another.
    bool isMeasuring() const;

    /// The trials that have a tree to show: the one chosen, or else the running one, comes first.
    std::vector<results::Entry> trees() const;
    /// By its variant's label. It shows all of that tree.
    void watchTree(std::string label);
    /// Shows all of that index's tree.
    void setIndex(std::string index);
    /// The part of the trees' data that is on show, in shares of the whole.
    charts::Stretch treeZoom() const { return treeZooms_.back(); }
    bool isTreeZoomed() const { return treeZooms_.size() > 1; }
    void zoomTreeIn(charts::Stretch part);
    /// Undoes one step in.
    void zoomTreeOut();

signals:
    /// The runs, or a choice after which all must be drawn again.
    void changed();
    void zoomChanged();
    void cursorMoved();
    void treeChanged();

private:
    void followRuns();
    void followTuning(bool areOtherRuns);
    void closeTrial();
    void announce();
    /// The first of `trees`, and the first of the other kind, stay.
    void hideOtherTrees(charts::FigureOptions& options) const;

    RunStore& store_;
    const Shelf shelf_;
    std::vector<RunStore::Id> runIds_; ///< Those that the choices were made for.
    charts::FigureOptions chosen_;     ///< The rest is left to its default.
    /// The phase and axis that the zoom and the cursor refer to.
    std::optional<std::pair<std::string, results::Axis>> course_;
    std::optional<charts::Stretch> zoom_;
    std::optional<double> hovered_;
    std::optional<double> pinned_;
    bool followsCourse_ = false;
    bool showsAnswer_ = false;
    bool wasTuning_ = false; ///< The runs were a tuning run under way.
    std::string watchedTree_;
    std::vector<charts::Stretch> treeZooms_{{0, 1}};
};

} // namespace fernbench::ui
