package validation

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/neurorule/nrhost/host/internal/input"
)

// BenchmarkAnalyze times each CSV file in the directory NRHOST_TABLES.
func BenchmarkAnalyzeDataset(b *testing.B) {
	paths, err := filepath.Glob(filepath.Join(os.Getenv("NRHOST_TABLES"), "*.csv"))
	if err != nil || len(paths) == 0 {
		b.Skip("set NRHOST_TABLES to a directory of CSV files")
	}
	for _, path := range paths {
		b.Run(filepath.Base(path), func(b *testing.B) {
			data, err := input.Learn(b.Context(), path, input.LearnOptions{Dates: true})
			if err != nil {
				b.Fatal(err)
			}
			defer data.Close()
			for b.Loop() {
				AnalyzeDataset(data, Options{})
			}
		})
	}
}
