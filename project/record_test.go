package project_test

import (
	"encoding/json"
	"net/netip"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dpcli/dpcli/project"
)

func TestRecordKeepsItsOrderThroughJSON(t *testing.T) {
	const text = `{"z":"<a> & \"b\"","标题":null,"a":"1"}`
	var r project.Record
	if err := json.Unmarshal([]byte(text), &r); err != nil {
		t.Fatal(err)
	}
	if _, has := r.Get("标题"); has || r.String() != text || !r.Equal(project.NewRecord(r.Fields(), []string{`<a> & "b"`, "", "1"})) {
		t.Errorf("got %s", r)
	}
	for _, bad := range []string{`[]`, `{"a":1}`} {
		if json.Unmarshal([]byte(bad), &r) == nil {
			t.Errorf("%s passed for a record", bad)
		}
	}
	if got := (project.Record{}).String(); got != "{}" {
		t.Errorf("got %s", got)
	}
}

func TestRecordDecode(t *testing.T) {
	type team struct {
		TeamName string
		Score    int     `json:"points"`
		Price    float64 `json:"price,omitempty"`
		Note     *string
		Views    *uint
		Host     netip.Addr
	}
	r := project.NewRecord([]string{"Team Name", "points", "price", "note", "views", "host"}, []string{"Otters", "-284 points", "£1,051.77", "", "1.2万", "::1"})
	var got team
	want := team{"Otters", -284, 1051.77, nil, new(uint(12000)), netip.IPv6Loopback()}
	if err := r.Decode(&got); err != nil || !cmp.Equal(got, want, cmp.Comparer(func(a, b netip.Addr) bool { return a == b })) {
		t.Errorf("got %+v (%v)", got, err)
	}
	var all map[string]string
	if err := r.Decode(&all); err != nil || all["points"] != "-284 points" {
		t.Errorf("got %v (%v)", all, err)
	}
	for _, into := range []any{got, nil, &struct{ Price int }{}, &struct{ Points uint }{}, &struct{ TeamName int }{}, &struct{ Points []string }{}} {
		if r.Decode(into) == nil {
			t.Errorf("decoded into %T", into)
		}
	}
}
