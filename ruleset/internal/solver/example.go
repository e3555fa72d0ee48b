package solver

// Believable returns a believable record of r outside the boxes. The witness is
// a part of r that [Solver.Escape] returned, to fall back on. The Offers are nil
// if not even that yields a record.
func (s *Solver) Believable(m *Menu, r Region, avoid []*Box, witness Region) Choice {
	allowance := int64(200_000)
	if len(s.links)+len(s.sums) > 0 {
		allowance *= 25
	}
	var best Choice
	s.Aside(allowance, func() {
		if best = s.Cheapest(m, witness); best.Offers == nil {
			return
		}
		// The witness leans on missing values, which fail most tests. Try each axis without.
		plain := r.Clone()
		for i, a := range s.Axes {
			trial := plain.Clone()
			for _, o := range m.Offers[i] {
				if o.Cost.Columns > 0 {
					a.Of(trial).Drop(o.Cell)
				}
			}
			if a.Of(trial).Empty() {
				continue
			}
			if a.Of(trial).Has(best.Offers[i].Cell) {
				plain = trial
			} else if part, result := s.Escape(trial.Clone(), avoid); result == Found {
				if better := s.Cheapest(m, part); better.Offers != nil {
					plain, best = trial, better
				}
			}
		}
		s.Nearest(m, r.Clone(), avoid, &best)
	})
	return best
}
