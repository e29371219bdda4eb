package leafkeep

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxFileSize = 1 << 20

// What a shell and systemd read alike.
var (
	setting = regexp.MustCompile(`^(?:export\s+)?([A-Za-z_]\w*)\s*=\s*` +
		`(?:'([^']*)'|"((?:[^"\\$\x60]|\\.)*)"|([^"'\\$\x60]*))$`)
	escape = regexp.MustCompile(`\\(["\\$\x60])`)
)

// variables gives the value of LEAFKEEP_name.
type variables func(name string) string

// readVariables lays a settings file over the environment.
func readVariables(config string) (variables, error) {
	values := map[string]string{}
	get := func(name string) string {
		if value, ok := values["LEAFKEEP_"+name]; ok {
			return value
		}
		return os.Getenv("LEAFKEEP_" + name)
	}
	if config = cmp.Or(config, get("CONFIG")); config == "" {
		return get, nil
	}
	text, err := readText(config)
	if err != nil {
		return nil, err
	}
	for i, line := range strings.Split(text, "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		match := setting.FindStringSubmatch(line)
		if match == nil || strings.Contains(match[4], " #") {
			return nil, fmt.Errorf("line %d of %s is not like LEAFKEEP_SERVER=host:7450. "+
				"Write the value out, in 'single quotes' and alone on its line", i+1, config)
		}
		values[match[1]] = match[2] + escape.ReplaceAllString(match[3], "$1") + match[4]
	}
	if len(values) == 0 {
		return nil, fmt.Errorf("%s has no settings", config)
	}
	return get, nil
}

// readText reads UTF-8, or UTF-16 with its byte-order mark.
func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	decoded := transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	text, err := io.ReadAll(io.LimitReader(decoded, maxFileSize+1))
	if len(text) > maxFileSize {
		return "", fmt.Errorf("%s is larger than the limit of 1 MiB", path)
	}
	return string(text), err
}
