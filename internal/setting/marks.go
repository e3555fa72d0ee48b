package setting

// How a table is read.
const (
	AbsentAsMissing = "‹absent-as-missing›"
	AllowOutOfRange = "‹allow-out-of-range›"
	Categorical     = "‹categorical›"
	Columns         = "‹columns›"
	Data            = "‹data›"
	DateOrder       = "‹date-order›"
	Decimal         = "‹decimal›"
	Encoding        = "‹encoding›"
	Header          = "‹header›"
	Ignore          = "‹ignore›"
	KeepCase        = "‹keep-case›"
	Missing         = "‹missing›"
	Numeric         = "‹numeric›"
	Percent         = "‹percent›"
	Query           = "‹query›"
	Separator       = "‹separator›"
	Sheet           = "‹sheet›"
	SkipLines       = "‹skip-lines›"
	Table           = "‹table›"
	Target          = "‹target›"
	Weight          = "‹weight›"
	WeightType      = "‹weight-type›"
)

// What is learned.
const (
	Aim           = "‹aim›"
	BaseOdds      = "‹base-odds›"
	BaseScore     = "‹base-score›"
	ClassWeight   = "‹class-weight›"
	Cuts          = "‹cuts›"
	Detail        = "‹detail›"
	Exact         = "‹exact›"
	Formula       = "‹formula›"
	Formulas      = "‹formulas›"
	Group         = "‹group›"
	MaxConditions = "‹max-conditions›"
	MaxRate       = "‹max-rate›"
	MaxRules      = "‹max-rules›"
	Monotone      = "‹monotone›"
	NoCarry       = "‹no-carry›"
	PDO           = "‹pdo›"
	Points        = "‹points›"
	Positive      = "‹positive›"
	Prior         = "‹prior›"
	Seed          = "‹seed›"
	Special       = "‹special›"
	Test          = "‹test›"
	TimeLimit     = "‹time-limit›"
	Validate      = "‹validate›"
)

// What is asked and written.
const (
	By          = "‹by›"
	Cutoff      = "‹cutoff›"
	Export      = "‹export›"
	Fixed       = "‹fixed›"
	Format      = "‹format›"
	Keep        = "‹keep›"
	NoWorse     = "‹no-worse›"
	Out         = "‹out›"
	PluginDir   = "‹plugin-dir›"
	Probability = "‹probability›"
	Reference   = "‹reference›"
	Set         = "‹set›"
	Update      = "‹update›"
)

// The service.
const (
	AllowHost = "‹allow-host›"
	Listen    = "‹listen›"
	NoAuth    = "‹no-auth›"
	TLSCert   = "‹tls-cert›"
	TLSKey    = "‹tls-key›"
	TokenFile = "‹token-file›"
)
