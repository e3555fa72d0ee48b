package validation_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/neurorule/nrhost/host/internal/input"
)

func TestTimeOrderAndTheColumnsThatFollowIt(t *testing.T) {
	const rowCount = 600
	getTime := func(row int) time.Time { return time.Date(2023, 1, 1, 7*row, 13, 7, 0, time.UTC) }
	formatDay := func(row int) any { return getTime(row).Format(time.DateOnly) }
	for _, c := range []struct {
		name     string
		getValue func(row int) any
		ignored  []string
		expected string
	}{
		{"day", formatDay, nil, "order {day false}; clock week; duration tenure; clock batch"},
		{"day", formatDay, []string{"day"}, "order {day false}; clock week; duration tenure; clock batch"},
		{"posted", func(row int) any { return formatDay(rowCount - row) }, nil, "order {posted true}; duration week; clock tenure; clock batch"},
		{"logged", func(row int) any { return getTime(row + row*7%5).Format(time.RFC3339) }, nil, "order {logged false}; clock week; duration tenure; clock batch"},
		{"opened", func(row int) any { return getTime(row).Unix() }, nil, "order {opened false}; clock opened; clock week; duration tenure; clock batch"},
		{"opened", func(row int) any { return getTime(row).Unix() }, []string{"opened"}, "order {opened false}; clock week; duration tenure; clock batch"},
		{"opened", func(row int) any { return getTime(row * 77 % rowCount).Unix() }, nil, "clock opened; sort key week; sort key tenure"},
		{"day", func(row int) any { return formatDay(row * 77 % rowCount) }, nil, "sort key week; sort key tenure"},
		{"birth date", formatDay, nil, "sort key week; sort key tenure"},
	} {
		checkFindings(t, c.name, c.expected, input.LearnOptions{Ignore: c.ignored}, func(random *rand.Rand) tableText {
			return newTable(c.name+",week,tenure,batch,x,y", rowCount, func(row int) string {
				return joinCells(c.getValue(row), row/24, 70-row/10, fmt.Sprint("b", row/50), random.Float64(), random.IntN(2))
			})
		})
	}
}
