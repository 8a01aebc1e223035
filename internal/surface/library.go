package surface

import (
	"go.yaml.in/yaml/v3"
)

// AddLibrary adds the names that a library of world files defines, which the files
// that include it rely on. Its text is YAML.
func (f Facts) AddLibrary(name string, text []byte) error {
	var sections map[string]any
	if err := yaml.Unmarshal(text, &sections); err != nil {
		return err
	}
	for section, entries := range sections {
		// Verbs and kinds are advice on assets, which a release may correct.
		if section == "verbs" || section == "kinds" {
			continue
		}
		for entry, body := range object(entries) {
			subject := name + " " + section + "." + entry
			f.promise(subject, "defined")
			for service := range object(object(body)["services"]) {
				f.promise(subject, "service %s", service)
			}
			for _, state := range list(object(body)["states"]) {
				f.promise(subject, "state %v", state)
			}
			if unit := object(body)["unit"]; unit != nil {
				f.promise(subject, "unit %v", unit)
			}
		}
	}
	return nil
}
