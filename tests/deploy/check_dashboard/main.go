// Reads a dashboard from standard input with Grafana's foundation SDK, and prints each field that
// Grafana's schemas do not know, or whose value has the wrong type or range.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/cog/plugins"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
)

// rawPanel is a panel, a row of them, or the whole dashboard.
type rawPanel struct {
	Type    string
	Targets []json.RawMessage
	Panels  []rawPanel
}

// faults leaves out missing fields, for which Grafana has defaults.
func faults(err error) []string {
	if err == nil {
		return nil
	}
	var found []string
	for line := range strings.SplitSeq(err.Error(), "\n") {
		if line != "" && !strings.Contains(line, "required field is missing") {
			found = append(found, line)
		}
	}
	return found
}

func check(text []byte) []string {
	var strict dashboard.Dashboard
	found := faults(strict.UnmarshalJSONStrict(text))

	// The strict reader drops whatever lacks a field, so the values are checked on a second reading.
	var board dashboard.Dashboard
	if err := json.Unmarshal(text, &board); err != nil {
		return append(found, err.Error())
	}
	found = append(found, faults(board.Validate())...)

	// The SDK passes over panels of an unknown type, and over queries that name no data source.
	var raw rawPanel
	found = append(found, faults(json.Unmarshal(text, &raw))...)
	return append(found, checkPanels(raw.Panels)...)
}

func checkPanels(panels []rawPanel) (found []string) {
	for _, panel := range panels {
		if panel.Type == "row" {
			found = append(found, checkPanels(panel.Panels)...)
			continue
		}
		if _, known := cog.ConfigForPanelcfgVariant(panel.Type); !known {
			found = append(found, "unknown type of panel: "+panel.Type)
		}
		for _, target := range panel.Targets {
			_, err := cog.StrictUnmarshalDataquery(target, "prometheus")
			found = append(found, faults(err)...)
		}
	}
	return found
}

func main() {
	text, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	plugins.RegisterDefaultPlugins()
	if found := check(text); len(found) > 0 {
		fmt.Println(strings.Join(found, "\n"))
		os.Exit(1)
	}
}
