package validation_test

import (
	"math/rand/v2"
	"testing"

	"github.com/neurorule/nrhost/host/internal/input"
)

func TestLargeClustersOfMixedClassesInSomeColumnsAreAmbiguous(t *testing.T) {
	checkFindings(t, "30 clusters of 50 rows", "ambiguous near-duplicates", input.LearnOptions{}, func(r *rand.Rand) tableText {
		centres := drawNormals(r, 3*30)
		return newTable("a,b,c,load,speed,class", 1500, func(row int) string {
			centre, noise := centres[3*(row%30):], drawNormals(r, 5)
			return joinCells(centre[0]+noise[0]/100, centre[1]+noise[1]/100, centre[2]+noise[2]/100, noise[3], noise[4], flipRarely(r, row%2 == 0))
		}).shuffleRows(r)
	})
}
