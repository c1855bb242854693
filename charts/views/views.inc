// The views, in the order in which they are offered. FB_VIEW(Name) lists the view that
// `describeName()` describes, as `View::Name`.
FB_VIEW(Course)
FB_VIEW(Cycles)
FB_VIEW(Percentiles)
FB_VIEW(Outcomes)
FB_VIEW(Phases)
FB_VIEW(Operations)
FB_VIEW(Classes)
FB_VIEW(Tree)
FB_VIEW(Search)
FB_VIEW(Settings)
