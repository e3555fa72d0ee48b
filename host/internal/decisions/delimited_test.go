package decisions

import "testing"

func TestCells(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "@SUM(A1)": "'@SUM(A1)", "+cmd|' /C calc'!A0": "'+cmd|' /C calc'!A0", "-2+A1": "'-2+A1",
		" =A1": "' =A1", "＝A1": "'＝A1", "\t=A1": "\"'\t=A1\"", "a;=A1": `"a;=A1"`,
		"-": "-", "+": "+", "-1.5e-3": "-1.5e-3", "-$5": "-$5", "+44 20 7946": "+44 20 7946", "+1 (555) 010-9999": "+1 (555) 010-9999",
		"-2+3": "'-2+3", "+1+1": "'+1+1", "+1-555-0100": "'+1-555-0100", "-1/2": "'-1/2", "-Infinity": "-Infinity", "\u200b=A1": "'\u200b=A1",
		"<=50K": "<=50K", `a"b`: `"a""b"`, "a\nb": "\"a\nb\"", "": "",
	} {
		if got := string(new(Options).appendCell(nil, text)); got != want {
			t.Errorf("%q is written %q, want %q", text, got, want)
		}
	}
	if got := string((&Options{Terminal: true}).appendCell(nil, "\x1b[2J")); got != `"""\x1b[2J"""` {
		t.Errorf("a terminal gets %q", got)
	}
}
