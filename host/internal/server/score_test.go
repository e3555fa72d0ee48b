package server

import (
	"net/http"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/neurorule/nrhost/ruleset"
)

const scorecardFile = `format: 2
target: {column: y, classes: [good, 'bad,"score":'], positive: 'bad,"score":', score: risk}
features:
  - {name: amount, type: number, range: [1, 9000]}
  - {name: price, type: number}
  - {name: opened, type: date}
  - {name: spare, type: boolean}
  - {name: ltv, formula: amount / price}
  - name: risk
    points:
      - {when: ltv >= 0.8, add: 40}
      - {when: month(opened) == 12, add: 7}
rules:
  - {id: high, when: risk >= 40, then: 'bad,"score":', counts: {good: 2, 'bad,"score":': 6}}
default: {then: good}
`

const (
	december = `{"amount": 80, "price": 100, "opened": "2023-12-31T23:30:00-08:00"}`
	undated  = `{"amount": 80, "price": 100, "opened": null}`
)

func TestEachRecordGetsItsOwnScore(t *testing.T) {
	s := run(t, Config{Rules: saved(t, scorecardFile)})
	expectText(t, s.decided(array(december, undated, `{"amount": 1, "price": 0, "opened": "2024-02-29"}`)),
		`"confidence":0.7,"probability":0.7,"score":47,"version"`, `"probability":0.7,"score":40,`, `"probability":null,"score":0,`)
	s.expectSeries(map[string]float64{"score_sum": 87, "score_count": 3, `missing_values_total{column="opened"}`: 1})
	expectText(t, s.call(http.StatusBadRequest, http.MethodPost, "/v1/decide", strings.Replace(december, "12-31", "31-12", 1)).body, `"field":"opened"`)
	expectText(t, s.call(http.StatusOK, http.MethodPost, "/v1/explain", december).body, `"probability":0.7,"score":47`, `"decision":"good"`)
	expectText(t, s.get("/v1/rules"), `"score":"risk"`, `{"name":"ltv","formula":"amount / price","decimals":6}`, `"when":"month(opened) == 12","add":7`)
}

func TestAScaledCardGivesEachScoreItsProbabilityAndCodes(t *testing.T) {
	scaled := strings.NewReplacer("format: 2", "format: 3", "score: risk}", "score: risk, calibration: {intercept: -140, slope: 1}}",
		"/ price}", `/ price, reason_code: 'L"1', reason: Large loan}`, "    points:", "    base: 100\n    points:", "risk >= 40", "risk >= 140").Replace(scorecardFile)
	s := run(t, Config{Rules: saved(t, scaled)})
	expectText(t, s.decided(array(undated, december, `{"amount": 1, "price": 9, "opened": null}`)),
		`"probability":0.5,"score":140,`, `"reason_codes":["L\"1"]}`, `"probability":0.9990889488055994,"score":147,`,
		`"reason_codes":["L\"1","month(opened)"]}`, `"probability":4.248354255291589e-18,"score":100,`, `"reason_codes":[]}`)
	expectText(t, s.call(http.StatusOK, http.MethodPost, "/v1/explain", undated).body, `"base":100,"contributions":[{"column":"ltv","points":40}`, "Large loan: ltv")
	expectText(t, s.get("/v1/rules"), `"calibration":{"intercept":-140,"slope":1}`, `"base":100`, `"reason":"Large loan"`)
}

func TestTheDescriptionHasTheRecordsColumns(t *testing.T) {
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(run(t, Config{Rules: saved(t, scorecardFile)}).get("/openapi.json")))
	check(t, err)
	compiler := jsonschema.NewCompiler()
	check(t, compiler.AddResource("urn:served", document))
	schema, err := compiler.Compile("urn:served#/components/schemas/Record")
	check(t, err)
	for text, valid := range map[string]bool{
		december: true, undated: true, `{"amount": 1e6, "price": 1, "opened": null, "ltv": "other"}`: true,
		`{"amount": 80, "price": 100}`: false, `{"amount": "80", "price": 100, "opened": null}`: false, `{"amount": 8, "price": 1, "opened": 5}`: false,
	} {
		record, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		check(t, err)
		if err := schema.Validate(record); (err == nil) != valid {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestAnEditedRuleHasNoConfidence(t *testing.T) {
	rules, err := ruleset.Parse([]byte(loans))
	check(t, err)
	file, err := ruleset.UpdateCounts([]byte(loans), rules)
	check(t, err)
	s := run(t, Config{Rules: saved(t, strings.Replace(string(file), "25000", "30000", 1))})
	expectText(t, s.decided(array(steadyRecord, poorRecord)), `"rule":"steady","confidence":0.9,`, `"rule":"low-income","confidence":null`)
	expectText(t, s.get("/v1/rules"), `"stale_counts":true`)
	expectText(t, s.log.String(), "no confidence from rule low-income on")
}
