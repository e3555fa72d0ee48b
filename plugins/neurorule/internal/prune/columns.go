package prune

import (
	"cmp"
	"math"
	"slices"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/network"
)

// dropColumns cuts, weakest first, all the links of each column that lowers
// the error by no more than a column of noise could. What a column gained or
// lost on unseen rows counts too. It reports whether it cut any.
func dropColumns(n *network.Network, data *network.Data, unseenGain []float64) (dropped bool) {
	weight, columns := Importance(n), n.Linked()
	slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(weight[a], weight[b]) })
	ablation := n.Ablate(data)
	loss := ablation.Loss()
	for _, c := range columns {
		if raised := ablation.LossWithout(c); raised-loss+unseenGain[c] < leastColumnGain+gainPerNoise*math.Sqrt(loss) {
			clear(n.Input[c])
			ablation.Drop(c)
			loss, dropped = raised, true
		}
	}
	return dropped
}

// ColumnGains returns how far the error on the data rises without each column.
func ColumnGains(n *network.Network, data *network.Data) []float64 {
	ablation := n.Ablate(data)
	gains, loss := make([]float64, len(n.Input)), ablation.Loss()
	for _, c := range n.Linked() {
		gains[c] = ablation.LossWithout(c) - loss
	}
	return gains
}
