package xlsx

import (
	"math"
	"regexp"
	"strings"
	"sync"
	"time"
)

// meaning is what a cell's format says that its number stands for.
type meaning uint8

const (
	quantity meaning = iota // also a duration, in days
	percentage
	moment // a date, perhaps with a time
	timeOfDay
)

func (w *workbook) readStyles() error {
	name, listed := w.paths["styles"]
	if !listed {
		return nil
	}
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Formats []format `xml:"numFmts>numFmt"`
		Styles  []format `xml:"cellXfs>xf"`
	}
	err := w.decode(name, &styles)
	custom := map[int]meaning{}
	for _, f := range styles.Formats {
		custom[f.ID] = meaningOfCode(f.Code)
	}
	for _, style := range styles.Styles {
		m, isCustom := custom[style.ID]
		if !isCustom {
			m = meaningOfBuiltIn(style.ID)
		}
		w.meanings = append(w.meanings, m)
	}
	return err
}

// meaningOfBuiltIn knows the formats that have a number and no code, with those
// of Chinese, Japanese, Korean and Thai.
func meaningOfBuiltIn(id int) meaning {
	switch {
	case id == 9, id == 10, id == 67, id == 68:
		return percentage
	case 18 <= id && id <= 21, id == 32, id == 33, id == 45, id == 47:
		return timeOfDay
	case 14 <= id && id <= 22, 27 <= id && id <= 36, 50 <= id && id <= 58, 71 <= id && id <= 77, id == 81:
		return moment
	}
	return quantity
}

// literals matches the parts of a format's code that say nothing of its number:
// quoted and escaped text, padding, colours, conditions and locales.
var literals = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]hms][^\]]*\]|\[magenta\]|general|standard|am/pm`)
})

func meaningOfCode(code string) meaning {
	code, _, _ = strings.Cut(literals().ReplaceAllString(strings.ToLower(code), ""), ";")
	switch {
	case strings.Contains(code, "["): // elapsed time, as in [h]:mm
		return quantity
	case strings.ContainsAny(code, "yd"):
		return moment
	case strings.ContainsAny(code, "hs"):
		return timeOfDay
	case strings.Contains(code, "m"):
		return moment
	case strings.Contains(code, "%"):
		return percentage
	}
	return quantity
}

// appendMoment writes a count of days as ISO 8601, and reports whether it can be.
func (w *workbook) appendMoment(to []byte, days float64, m meaning) ([]byte, bool) {
	const secondsInDay, from1900, from1904, lastDay = 86400, 25569, 24107, 2958465
	if days < 0 || days > lastDay {
		return to, false
	}
	seconds, layout := int64(math.Round(days*secondsInDay)), time.DateTime
	switch {
	case days < 1:
		layout = time.TimeOnly
	case m == timeOfDay && days < 366: // a duration whose format hides the days
		return to, false
	case seconds%secondsInDay == 0:
		layout = time.DateOnly
	}
	switch {
	case w.Properties.From1904:
		seconds -= from1904 * secondsInDay
	case days < 60: // Excel counts a 29 February 1900
		seconds -= (from1900 - 1) * secondsInDay
	default:
		seconds -= from1900 * secondsInDay
	}
	return time.Unix(seconds, 0).UTC().AppendFormat(to, layout), true
}
