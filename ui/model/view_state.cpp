#include "ui/model/view_state.h"

#include "charts/views/shape_picture.h"
#include "charts/views/tree/tree_reel.h"
#include "charts/views/tuning/tuning_options.h"

#include <algorithm>

namespace fernbench::ui {

ViewState::ViewState(RunStore& store, Shelf shelf) : QObject(&store), store_(store), shelf_(shelf) {
    connect(&store, &RunStore::runsChanged, this, [this](Shelf changedShelf) {
        if (changedShelf == shelf_) {
            followRuns();
        }
    });
    followRuns();
}

void ViewState::followRuns() {
    std::vector<RunStore::Id> ids(runs().size());
    std::ranges::transform(runs(), ids.begin(),
                           [](const results::Run& run) { return run.summary.id; });
    const std::vector<RunStore::Id> before = std::exchange(runIds_, ids);
    if (before != ids) {
        watchedTree_.clear();
        treeZooms_.resize(1);
        chosen_.hidden.clear();
        if (std::ranges::find_first_of(before, ids) == before.end()) {
            course_.reset();
            chosen_ = {.logarithmic = chosen_.logarithmic,
                       .index = chosen_.index,
                       .tracks = chosen_.tracks,
                       .averageSeconds = chosen_.averageSeconds,
                       .operationTracks = chosen_.operationTracks};
        }
    }
    followTuning(before != ids);
    announce();
}

void ViewState::followTuning(bool areOtherRuns) {
    const bool isOfTuning = charts::isTuning(runs());
    const bool isRunning = isOfTuning && runs().front().summary.state == results::State::Running;
    if (std::exchange(wasTuning_, isRunning) == isRunning && !areOtherRuns) {
        return;
    }
    showsAnswer_ = isOfTuning && !isRunning && !runs().front().openedTrial;
    if (isRunning || showsAnswer_) {
        chosen_.view.reset();
    }
}

void ViewState::announce() {
    const charts::FigureOptions shown = options();
    if (const std::pair course(charts::planOf(runs(), shown).name, charts::axisFor(runs(), shown));
        std::exchange(course_, course) != course) {
        zoom_.reset();
        hovered_.reset();
        pinned_.reset();
    }
    followsCourse_ = charts::descriptorOf(charts::viewFor(runs(), shown)).followsCourse;
    emit changed();
}

charts::FigureOptions ViewState::options() const {
    const std::span<const results::Run> all = runs();
    charts::FigureOptions options = chosen_;
    // Until the user chooses, a live view follows the phase under way. A sweep's stays on the main
    // one.
    if (const results::Trial* trial = all.empty() ? nullptr : all.front().runningTrial();
        options.phase.empty() && trial != nullptr && !trial->summary.phases.empty() &&
        (!all.front().isSweep() || trial->summary.phases.size() <= all.front().summary.mainPhase)) {
        options.phase = trial->summary.phases.back().name;
    }
    if (std::ranges::count(charts::indexNames(all), options.index) == 0) {
        options.index.clear();
    }
    if (charts::descriptorOf(charts::viewFor(all, options)).followsCourse) {
        options.range = zoom_;
        options.moment = cursor();
    }
    if (options.view == charts::View::Tree) {
        options.moment = pinned_;
        hideOtherTrees(options);
    }
    return options;
}

const charts::ViewDescriptor& ViewState::view() const {
    return charts::descriptorOf(charts::viewFor(runs(), options()));
}

std::optional<results::Entry> ViewState::entryNamed(const std::string& label) const {
    const std::vector<results::Entry> entries = results::entriesOf(runs());
    const auto found = std::ranges::find(entries, label, &results::Entry::label);
    return found != entries.end() && found->phase(options().phase) != nullptr
               ? std::optional(*found)
               : std::nullopt;
}

results::PhaseSeries ViewState::seriesOf(const results::Entry& entry) const {
    const charts::FigureOptions shown = options();
    return {*entry.trial, *entry.findPhase(shown.phase), charts::axisFor(runs(), shown)};
}

void ViewState::setView(charts::View view) {
    chosen_.view = view;
    showsAnswer_ = false;
    if (charts::descriptorOf(view).needsTuning) {
        closeTrial();
    }
    announce();
}

void ViewState::showAnswer() {
    chosen_.view.reset();
    showsAnswer_ = charts::isTuning(runs());
    closeTrial();
    announce();
}

void ViewState::openTrial(std::size_t trial) {
    if (!charts::isTuning(runs()) || trial >= runs().front().trials.size()) {
        return;
    }
    chosen_.view = charts::View::Course;
    chosen_.focusedTrial = trial;
    chosen_.hidden.clear();
    const std::string& target = runs().front().trials[trial].summary.target;
    for (const results::Entry& entry : results::entriesOf(runs())) {
        if (entry.trial->summary.target != target) {
            chosen_.hidden.insert(entry.variantLabel);
        }
    }
    showsAnswer_ = false;
    course_.reset();
    store_.openTrial(shelf_, runIds_.front(), trial);
}

void ViewState::closeTrial() {
    if (!runs().empty() && runs().front().openedTrial) {
        chosen_.hidden.clear();
        store_.openTrial(shelf_, runIds_.front(), std::nullopt);
    }
}

void ViewState::focusTrial(std::size_t trial) {
    chosen_.focusedTrial = trial;
    announce();
}

void ViewState::setTarget(std::string target) {
    chosen_.target = std::move(target);
    announce();
}

void ViewState::setAgainst(std::optional<results::Limit::Figure> figure) {
    chosen_.against = figure;
    announce();
}

void ViewState::setPhase(std::string phase) {
    chosen_.phase = std::move(phase);
    announce();
}

void ViewState::setAxis(results::Axis axis) {
    chosen_.axis = axis;
    announce();
}

void ViewState::setAverage(std::optional<double> seconds) {
    chosen_.averageSeconds = seconds;
    announce();
}

void ViewState::setLogarithmic(bool isLogarithmic) {
    chosen_.logarithmic = isLogarithmic;
    announce();
}

void ViewState::setInRows(bool inRows) {
    chosen_.inRows = inRows;
    announce();
}

void ViewState::setTracks(std::vector<results::Metric> tracks) {
    chosen_.tracks = std::move(tracks);
    announce();
}

void ViewState::setOperationTracks(std::vector<results::Metric> tracks) {
    chosen_.operationTracks = std::move(tracks);
    announce();
}

void ViewState::toggleTrack(results::Metric metric) {
    std::vector<results::Metric> tracks = charts::tracksFor(runs(), options());
    const auto found = std::ranges::find(tracks, metric);
    if (found == tracks.end()) {
        // It takes its usual place, but leaves the rows their track.
        const auto from = tracks.begin() + (charts::isInRows(runs(), options()) ? 1 : 0);
        tracks.insert(std::find_if(from, tracks.end(),
                                   [metric](results::Metric one) {
                                       return infoOf(one).trackPlace > infoOf(metric).trackPlace;
                                   }),
                      metric);
    } else if (tracks.size() > 1) {
        tracks.erase(found);
    }
    setTracks(std::move(tracks));
}

void ViewState::toggleHidden(const std::string& label) {
    if (chosen_.hidden.erase(label) == 0) {
        chosen_.hidden.insert(label);
    }
    announce();
}

void ViewState::setZoom(std::optional<charts::Stretch> range) {
    if (std::exchange(zoom_, range) != range) {
        emit zoomChanged();
    }
}

void ViewState::hover(std::optional<double> position) {
    hovered_ = position;
    emit cursorMoved();
}

void ViewState::pinCursor(std::optional<double> position) {
    pinned_ = position;
    hover(std::nullopt);
}

bool ViewState::isMeasuring() const {
    return std::ranges::any_of(store_.runs(Shelf::Live), [](const results::Run& run) {
        return run.summary.state == results::State::Running;
    });
}

std::vector<results::Entry> ViewState::trees() const {
    std::vector<results::Entry> all =
        charts::entriesWithTree(runs(), chosen_, charts::indexFor(runs(), chosen_));
    const auto watched = std::ranges::find(all, watchedTree_, &results::Entry::variantLabel);
    if (watched != all.end()) {
        std::rotate(all.begin(), watched, watched + 1);
    }
    return all;
}

void ViewState::hideOtherTrees(charts::FigureOptions& options) const {
    const std::string index = charts::indexFor(runs(), chosen_);
    std::set<bool> kinds;
    for (const results::Entry& entry : trees()) {
        if (!kinds.insert(charts::isBuffered(entry, index)).second) {
            options.hidden.insert(entry.variantLabel);
        }
    }
}

void ViewState::watchTree(std::string label) {
    watchedTree_ = std::move(label);
    treeZooms_.resize(1);
    emit treeChanged();
}

void ViewState::setIndex(std::string index) {
    chosen_.index = std::move(index);
    treeZooms_.resize(1);
    emit treeChanged();
}

void ViewState::zoomTreeIn(charts::Stretch part) {
    if (part.length() < 0.99 * treeZoom().length()) {
        treeZooms_.push_back(part);
        emit treeChanged();
    }
}

void ViewState::zoomTreeOut() {
    if (isTreeZoomed()) {
        treeZooms_.pop_back();
        emit treeChanged();
    }
}

} // namespace fernbench::ui
