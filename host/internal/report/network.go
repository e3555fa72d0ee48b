package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/neurorule/nrhost/plugins"
)

// The strongest links are drawn, as many as keep to these limits, which fill a printed page.
const maxDrawnLinks, maxDrawnUnits = 600, 40

// A drawing shows a network in three layers, each spread evenly over its height.
// The page sets the names as text, so they keep their size as the drawing shrinks.
type drawing struct {
	Inputs, Classes []string
	Hidden          []int
	Rows            int // the units of the largest layer
	Links           []link
	Partial         bool // weak links are left out
}

type link struct {
	Path     string // in a square of 100
	Width    float64
	Negative bool
	Weight   string
}

func draw(network *plugins.Network, classes []string) *drawing {
	links, layers := strongest(mergeInputs(network), len(classes))
	if len(links) == 0 {
		return nil
	}
	d := &drawing{Hidden: layers[1], Rows: max(len(layers[0]), len(layers[1]), len(layers[2])), Partial: len(links) < len(network.Links)}
	for _, i := range layers[0] {
		d.Inputs = append(d.Inputs, network.Inputs[i])
	}
	for _, i := range layers[2] {
		d.Classes = append(d.Classes, classes[i])
	}
	height := func(layer, unit int) float64 {
		return 100 * (float64(slices.Index(layers[layer], unit)) + 0.5) / float64(len(layers[layer]))
	}
	for _, l := range links {
		from := layerOf(l)
		x, y1, y2 := 50*from, height(from, l.From), height(from+1, l.To)
		d.Links = append(d.Links, link{
			Path:     fmt.Sprintf("M%d %.2fC%d %.2f %d %.2f %d %.2f", x, y1, x+25, y1, x+25, y2, x+50, y2),
			Width:    0.4 + 3*ratio(math.Abs(l.Weight), math.Abs(links[0].Weight)),
			Negative: l.Weight < 0,
			Weight:   fmt.Sprintf("%.3g", l.Weight),
		})
	}
	return d
}

// mergeInputs returns the network's links, the strongest first, with inputs of the same name as one unit
// that keeps their strongest link to each hidden unit.
func mergeInputs(network *plugins.Network) (links []plugins.Link) {
	firstInputs := map[string]int{}
	for i, name := range slices.Backward(network.Inputs) {
		firstInputs[name] = i
	}
	isLinked := map[plugins.Link]bool{}
	for _, l := range slices.SortedStableFunc(slices.Values(network.Links), compareStrength) {
		if !l.Output {
			l.From = firstInputs[network.Inputs[l.From]]
		}
		if ends := (plugins.Link{Output: l.Output, From: l.From, To: l.To}); !isLinked[ends] {
			links, isLinked[ends] = append(links, l), true
		}
	}
	return links
}

func compareStrength(a, b plugins.Link) int {
	return cmp.Compare(math.Abs(b.Weight), math.Abs(a.Weight))
}

// strongest takes all links, the strongest first, and returns those to draw and their units in each layer.
func strongest(all []plugins.Link, classes int) (links []plugins.Link, layers [3][]int) {
	for class := range min(classes, maxDrawnUnits) {
		layers[2] = append(layers[2], class) // even one without a link
	}
	hasRoom := func(layer, unit int) bool {
		return len(layers[layer]) < maxDrawnUnits || slices.Contains(layers[layer], unit)
	}
	add := func(layer, unit int) {
		if at, found := slices.BinarySearch(layers[layer], unit); !found {
			layers[layer] = slices.Insert(layers[layer], at, unit)
		}
	}
	for _, l := range all {
		if from := layerOf(l); len(links) < maxDrawnLinks && hasRoom(from, l.From) && hasRoom(from+1, l.To) {
			links = append(links, l)
			add(from, l.From)
			add(from+1, l.To)
		}
	}
	return links, layers
}

// layerOf returns the layer that a link starts in.
func layerOf(l plugins.Link) int {
	if l.Output {
		return 1
	}
	return 0
}
