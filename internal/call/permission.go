package call

// A Permission is one right that a role can hold.
type Permission string

// The permissions, under the names that the admin API uses.
const (
	DataRead       Permission = "data.read"
	DataReveal     Permission = "data.reveal"
	DataPayroll    Permission = "data.payroll"
	DraftsCreate   Permission = "drafts.create"
	DraftsApprove  Permission = "drafts.approve"
	DevUse         Permission = "dev.use"
	AuditRead      Permission = "audit.read"
	AuditHashes    Permission = "audit.hashes"
	SettingsManage Permission = "settings.manage"
	UsersManage    Permission = "users.manage"
	BillingManage  Permission = "billing.manage"
	MaskingRelax   Permission = "masking.relax"
)

// Permissions lists every permission.
func Permissions() []Permission {
	return []Permission{
		DataRead, DataReveal, DataPayroll, DraftsCreate, DraftsApprove, DevUse,
		AuditRead, AuditHashes, SettingsManage, UsersManage, BillingManage, MaskingRelax,
	}
}
