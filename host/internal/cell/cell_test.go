package cell

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]Number{
		"12": {12, Whole, ""}, " 12.0 ": {12, Point, ""}, "+.5": {0.5, Point, ""}, "5.": {5, Point, ""},
		"4.6E-01": {0.46, Point, ""}, "4,6E-01": {0.46, Comma, ""}, "1.234e3": {1234, Point, ""},
		"0.30000000000000004": {0.30000000000000004, Point, ""},
		"1.234":               {1.234, PointOrGroup, ""}, "1,234": {1.234, CommaOrGroup, ""},
		"0.234": {0.234, Point, ""}, "0,234": {0.234, Comma, ""}, "1234,567": {1234.567, Comma, ""},
		"1,234.5": {1234.5, Point, ""}, "1.234,5": {1234.5, Comma, ""},
		"1,234,567": {1234567, Point, ""}, "1.234.567": {1234567, Comma, ""}, "12,34,567": {1234567, Point, ""},
		"1\u00a0234,5": {1234.5, Comma, ""}, "1'234": {1234, Whole, ""},
		"$1,234": {1234, Point, "$"}, "-$5": {-5, Whole, "$"}, "$-5": {-5, Whole, "$"}, "($5.50)": {-5.5, Point, "$"},
		"12,5 €": {12.5, Comma, "€"}, "12 USD": {12, Whole, "USD"}, "12%": {12, Whole, "%"},
		"\u22123": {-3, Whole, ""}, "3-": {-3, Whole, ""}, "１２．５": {12.5, Point, ""},
		"-inf": {math.Inf(-1), Whole, ""}, "Infinity": {math.Inf(1), Whole, ""},
	} {
		if got := Parse(text); got != want {
			t.Errorf("Parse(%q) = %v, want %v", text, got, want)
		}
	}
	for _, text := range []string{
		"", "-", ".", ",", "$", "%", "1,", ",5", "e5", "1e", "1e999", "0x10", "1e1_0", "1_000", "--1", "-5-", "1-2", "NaN", "1,2,3", "1.2.3",
		"1,23.4", "1.234.5", "1,234,56", "01.02.2024", "+44 20 7946", "12 kg", "$5%", "5more", "<1", "1 2",
	} {
		if got := Parse(text); got.Form != 0 {
			t.Errorf("Parse(%q) = %v, want no number", text, got)
		}
	}
}

func TestNoNegativeZero(t *testing.T) {
	for _, text := range []string{"-0", "-0.0", "-0e0", "(0)", "-0,0"} {
		if n := Parse(text); n.Form == 0 || math.Signbit(n.Value) {
			t.Errorf("Parse(%q) = %v", text, n)
		}
	}
}

func TestPlainIsExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 100_000 {
		text := strconv.FormatFloat(random.NormFloat64()*math.Pow10(random.IntN(24)-8), 'f', random.IntN(20)-1, 64)
		want, _ := strconv.ParseFloat(text, 64)
		if got, form := Plain(text); got != want || form == 0 {
			t.Fatalf("Plain(%q) = %v, want %v", text, got, want)
		}
	}
}

func TestParseDoesNotAllocate(t *testing.T) {
	for _, text := range []string{"12.5", "1.234,5", "$ 1,234.50", "n/a"} {
		if n := testing.AllocsPerRun(10, func() { Parse(text) }); n > 0 {
			t.Errorf("Parse(%q) allocates %v times", text, n)
		}
	}
}

func TestKey(t *testing.T) {
	for _, same := range [][2]string{
		{"Café", " CAFE\u0301 "}, {"größe", "GRÖSSE"}, {"12", "12.0"}, {"-3", "-3,00"},
		{">50K", ">50K."}, {"no", "ｎｏ"}, {"new  york", "New\u00a0York"},
	} {
		if Key(same[0]) != Key(same[1]) {
			t.Errorf("%q and %q have different keys", same[0], same[1])
		}
	}
	for _, apart := range [][2]string{{"007", "7"}, {"1.1", "1.10"}, {"1", "1,000"}, {"cafe", "café"}, {"m2", "m²"}, {"a-b", "a_b"}} {
		if Key(apart[0]) == Key(apart[1]) {
			t.Errorf("%q and %q have one key", apart[0], apart[1])
		}
	}
}

func TestIsDate(t *testing.T) {
	for text, want := range map[string]bool{
		"2024-01-31": true, "2024-01-31T08:00:00.5+05:30": true, "1/31/2024 8:00 PM": true, "31.01.2024": true, "01-31-24": true,
		"31 Jan 2024": true, "January 31, 2024": true, "Jan-24": true, "2024-01": true, "08:30": true,
		"may": false, "10-14": false, "1.2.3": false, "2024": false, "1000-1999": false, "3:1": false,
	} {
		if IsDate(text) != want {
			t.Errorf("IsDate(%q) = %v", text, !want)
		}
	}
}

func FuzzPlain(f *testing.F) {
	for _, seed := range []string{"1.5", "-0", "1e5", "123456789012345678", ".5", "1,234.5", "$(1)"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, form := Plain(text)
		if want, err := strconv.ParseFloat(text, 64); form != 0 && (err != nil || got != want) {
			t.Fatalf("Plain(%q) = %v, but ParseFloat gives %v, %v", text, got, want, err)
		}
		if n := Parse(text); n.Form != 0 && math.IsNaN(n.Value) || form != 0 && n != (Number{Value: got, Form: form}) {
			t.Fatalf("Parse(%q) = %v", text, n)
		}
	})
}
