package points

import (
	"cmp"
	"context"
)

// clearPrice is the nats that a condition must gain to stand without the network.
const clearPrice = 3.0

// onLabels returns the search without its teacher.
func (s *search) onLabels() *search {
	plain := *s
	plain.targets = s.labels
	return &plain
}

// sharpened returns a model of at most half the items if that explains the
// labels as well, and otherwise the given one. The network blurs a sharp
// threshold into a slope, which a card would follow with steps that are not there.
func (s *search) sharpened(ctx context.Context, m *model) *model {
	if s.Teacher == nil || len(s.priors) > 0 || ctx.Err() != nil {
		return m
	}
	plain := s.onLabels()
	plain.price = max(s.price, clearPrice/cmp.Or(s.Goal.Detail, 1))
	blurred := plain.evaluate(m.only(m.items))
	sharp := plain.fit(newSelection(plain.newPool(blurred, m.items)).improve(ctx))
	if len(sharp.items) > 0 && 2*len(sharp.items) <= len(m.items) && sharp.loss <= blurred.loss {
		return sharp
	}
	return m
}
