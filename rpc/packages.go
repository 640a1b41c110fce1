package rpc

// Reading Pi's packages. The sidecar asks these of a probe that has loaded none of them, and changes them with Pi's command line.
const (
	ListPackages  = "packages/list"   // a request from the sidecar: ListPackagesParams → []InstalledPackage
	LocatePackage = "packages/locate" // a request from the sidecar: PackageRef → InstalledPackage
)

// PackageScope says whose settings name a package.
type PackageScope string

// The scopes.
const (
	UserScope    PackageScope = "user"
	ProjectScope PackageScope = "project"
)

// ListPackagesParams says whether the project's settings may be read.
type ListPackagesParams struct {
	Trusted bool `json:"trusted"`
}

// PackageRef names a package. A relative path starts at the folder of its scope's settings.
type PackageRef struct {
	Source string       `json:"source"`
	Scope  PackageScope `json:"scope"`
}

// InstalledPackage is what Pi finds for a source.
type InstalledPackage struct {
	PackageRef
	// Path is empty if the package is not on the disk.
	Path string `json:"path,omitempty"`
	// Resources counts the extensions, skills, prompt templates and themes in it.
	Resources int `json:"resources"`
}
