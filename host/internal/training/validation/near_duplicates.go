package validation

// findNearDuplicates returns clusters of rows that are far nearer to each other
// than to any other row and that share their class for no other reason, or nil.
func (a *analyzer) findNearDuplicates(s *sample) *partition {
	numbers := a.listDimensions(s)
	// In two dimensions, the rows of one integer value are isolated by the gap to the next value.
	if len(numbers) < 2 || len(numbers) == 2 && (numbers[0].isInteger || numbers[1].isInteger) {
		return nil
	}
	lastBin, isolated := s.findIsolatedClusters(numbers, 0)
	if isolated == nil || !hasClusterEffect(isolated, lastBin) {
		return nil
	}
	return a.clusterRows(numbers, getBinLimit(lastBin+1))
}

// mayBeNatural reports whether clusters may be real ones, such as towns, in which new rows will fall too.
// Copies of a row are few and have its class, unless only a few rows were copied.
func mayBeNatural(s *sample, clusters *partition) bool {
	meanSize := float64(s.populationSize) / float64(len(clusters.sizes))
	return meanSize >= maxEntityRows || meanSize >= minCategoryRows && !s.measureAgreement(clusters.selectRows(s.rows).listPairs()).exceedsKappa(minConstantKappa)
}
