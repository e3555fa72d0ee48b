package points

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
)

// A Band is the scores from From up to the band above it. The lowest band has no From.
type Band struct {
	From  int
	Class int
}

// A tally is the weight of some rows, and of the positive ones among them.
type tally struct{ rows, positives float64 }

func (t tally) plus(other tally) tally {
	return tally{t.rows + other.rows, t.positives + other.positives}
}

func (t tally) rate() float64 { return t.positives / t.rows }

// entropy is the cross-entropy of the rows with their own rate.
func (t tally) entropy() (nats float64) {
	for _, part := range [...]float64{t.positives, t.rows - t.positives} {
		if part > 0 {
			nats -= part * math.Log(part/t.rows)
		}
	}
	return nats
}

// mergingLoss is what is lost, in nats, when two tallies share one rate.
func mergingLoss(a, b tally) float64 { return a.plus(b).entropy() - a.entropy() - b.entropy() }

// A stretch is the rows whose scores run from low to high.
type stretch struct {
	low, high int
	observed  tally
	expected  tally     // by the model, which is smoother than the labels
	classes   []float64 // the weight of each class
}

func (a stretch) plus(b stretch) stretch {
	return stretch{a.low, b.high, a.observed.plus(b.observed), a.expected.plus(b.expected), floats.AddTo(slices.Clone(a.classes), a.classes, b.classes)}
}

func (s *search) mostBands() int {
	const most = 10
	if s.Goal.MaxRules > 0 {
		return min(most, s.Goal.MaxRules+1)
	}
	return most
}

// bands divides a model's scores into bands, one of whose edges is the cut-off.
func (s *search) bands(m *model) []Band {
	most := s.mostBands()
	if s.Goal.MaxConditions > 0 {
		most = min(most, s.Goal.MaxConditions-s.billFor(m.items).size+1)
	}
	levels := s.levels(m)
	cutoff := s.cutoff(levels)
	stretches := s.merge(s.onGrid(levels, cutoff), cutoff, most)
	flagged := s.flagged(stretches, cutoff)
	bands := make([]Band, len(stretches))
	for i, st := range stretches {
		band := &bands[len(bands)-1-i]
		band.Class = s.Positive
		if i < len(stretches)-flagged {
			band.Class = s.otherClass(st, stretches[:len(stretches)-flagged])
		}
		if i > 0 {
			band.From = int(math.Ceil(encode.Ruler(0).Roundest(float64(stretches[i-1].high), float64(st.low))))
		}
	}
	return bands
}

// levels returns a stretch for each score that occurs, from the lowest up.
func (s *search) levels(m *model) (levels []stretch) {
	byScore := map[int]*stretch{}
	for row, logit := range s.logitsOf(m) {
		score, w := int(math.Round((logit-m.intercept)*s.pointsPerLogit())), s.Examples.Weights[row]
		level := byScore[score]
		if level == nil {
			level = &stretch{low: score, high: score, classes: make([]float64, s.Examples.Classes)}
			byScore[score] = level
		}
		level.observed = level.observed.plus(tally{w, w * s.labels[row]})
		level.classes[s.Examples.Labels[row]] += w
	}
	for _, score := range slices.Sorted(maps.Keys(byScore)) {
		level := *byScore[score]
		rows := level.observed.rows
		level.expected = tally{rows, rows / (1 + math.Exp(-m.intercept-float64(score)/s.pointsPerLogit()))}
		levels = append(levels, level)
	}
	return levels
}

// gridCell numbers the intervals of scores, four to a doubling of the odds, at whose starts a band may start.
func (s *search) gridCell(score int) int {
	return int(math.Floor(float64(score) / max(1, math.Round(s.getPointsToDoubleOdds()/4))))
}

// onGrid joins the levels that neither the grid nor the cut-off parts.
func (s *search) onGrid(levels []stretch, cutoff int) (cells []stretch) {
	for _, level := range levels {
		if last := len(cells) - 1; last >= 0 && level.low != cutoff && s.gridCell(level.low) == s.gridCell(cells[last].low) {
			cells[last] = cells[last].plus(level)
		} else {
			cells = append(cells, level)
		}
	}
	return cells
}

// leastBand is the weight that a band must hold to mean something.
func (s *search) leastBand() float64 { return min(s.total/8, max(30, s.total/200)) }

// rises reports whether the second rate is the higher by a standard error, so
// that it stays so as a file states it, with a row added to each class, and when
// held-out rows are counted in.
func (s *search) rises(a, b tally) bool {
	added := tally{float64(s.Examples.Classes), 1}
	return a.rate() < b.rate() && a.plus(added).rate() < b.plus(added).rate() && mergingLoss(a, b) > 0.5
}

// merge joins neighbours until few enough are left, each is large enough, and
// their rates clearly rise. Edges go by the model's rates, since edges fitted to
// the labels would make the stated rates look further apart than they are. The
// cut-off stays an edge unless the rates fall across it.
func (s *search) merge(stretches []stretch, cutoff, most int) []stretch {
	const clearRise = 1 // nats
	join := func(wanted func(a, b stretch) bool) bool {
		best, least := 0, math.Inf(1)
		for i := 1; i < len(stretches); i++ {
			a, b := stretches[i-1], stretches[i]
			if loss := mergingLoss(a.expected, b.expected); loss < least && wanted(a, b) {
				best, least = i, loss
			}
		}
		if best > 0 {
			stretches = slices.Replace(stretches, best-1, best+1, stretches[best-1].plus(stretches[best]))
		}
		return best > 0
	}
	falls := func(a, b stretch) bool { return !s.rises(a.observed, b.observed) }
	for _, wanted := range []func(a, b stretch) bool{
		func(a, b stretch) bool { return min(a.observed.rows, b.observed.rows) < s.leastBand() },
		func(a, b stretch) bool {
			return len(stretches) > most || mergingLoss(a.expected, b.expected) < clearRise
		},
		falls,
	} {
		for join(func(a, b stretch) bool { return b.low != cutoff && wanted(a, b) }) {
		}
	}
	// Where the rates fall across the cut-off, a neighbour on one side mends that.
	for at := slices.IndexFunc(stretches, func(st stretch) bool { return st.low == cutoff }); at > 0 && falls(stretches[at-1], stretches[at]); {
		below, above := stretches[at-1].high, stretches[at].low
		if !join(func(a, b stretch) bool { return b.high == below || a.low == above }) {
			join(falls)
		}
		at = slices.IndexFunc(stretches, func(st stretch) bool { return st.low == cutoff })
	}
	return stretches
}
