package class

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// Due is the deadline that a late team missed by 26 hours.
const Due = "2030-03-01 23:59"

// Downloads has each site's download of a week's work, by the site's name.
// Whatever ids a site would change from week to week, it changes.
func Downloads(teams []Team, week int) map[string]Files {
	d := map[string]Files{}
	add := func(site, prefix string, files Files) {
		if d[site] == nil {
			d[site] = Files{}
		}
		for name, content := range files {
			d[site][prefix+name] = content
		}
	}
	metadata := "---\n"
	classroom := fmt.Sprintf("ai-week-%d_submissions_2030_03_%02[1]d_T_09_00_00/", week)
	scores := "username,first_name,last_name,email,section,score,max_score,datetime,submission_tag,submitted_by,review_url,late,override\n"
	for i, team := range teams {
		n, name, lower := i+1, "Team "+team.Name, "team-"+strings.ToLower(team.Name)
		student, user := fmt.Sprintf("Student %02d", n), fmt.Sprintf("student%02d", n)
		late, day := "", "2030-03-01"
		if team.Late {
			late, day = "_LATE", "2030-03-03"
		}

		attachment := 100_000*week + 100*n
		for attempt, files := range []Files{team.Earlier, team.Files} {
			for _, file := range slices.Sorted(maps.Keys(files)) {
				sent := file
				if attachment++; attempt > 0 && team.Earlier != nil {
					sent = strings.TrimSuffix(file, path.Ext(file)) + "-2" + path.Ext(file)
				}
				if attempt > 0 { // Canvas gives only the current one
					add("canvas", fmt.Sprintf("%s%s_%d_%d_", user, late, 4000+n, attachment), Files{sent: files[file]})
				}
			}
			if files != nil {
				prefix := fmt.Sprintf("Week_%d_%s_attempt_%s-0%d-59-00", week, user, day, attempt)
				add("blackboard", prefix+"_", files)
				add("brightspace", fmt.Sprintf("%d-%d - %s - Mar %c, 2030 %d59 AM/", 7000+n, 500+week, student, day[9], 1+attempt), files)
				add("blackboard", prefix, Files{".txt": fmt.Sprintf("Name: %s (%s)\r\nAssignment: Week_%d\r\n", student, user, week)})
			}
		}
		participant := fmt.Sprintf("%s_%d_assignsubmission_file", name, 5000*week+n)
		add("moodle", participant+strings.Repeat("_", n%2)+"/", team.Files)
		add("moodle-flat", participant+"_", team.Files)
		folder := fmt.Sprint("submission_", 700_000*week+n)
		add("gradescope", "assignment_export/"+folder+"/", team.Files)
		metadata += fmt.Sprintf("%s:\n  :submitters:\n  - :name: %s\n    :sid: '%06d'\n  - :name: Student %d\n    :sid: %d\n  :created_at: %s 01:59:00.000000000 Z\n", folder, student, n, 50+n, 50+n, day)
		clone := fmt.Sprintf("week-%d-submissions/week-%[1]d-%s/", week, lower)
		add("github", clone, team.Files)
		add("github", clone, Files{".git/HEAD": "ref: refs/heads/main\n", "README.md": "# Clock\n"})
		clone = fmt.Sprintf("%sai-week-%d-%s/", classroom, week, user)
		add("classroom50", clone, team.Files)
		add("classroom50", clone, Files{".git/HEAD": "ref: refs/heads/main\n", "result.json": "{}\n"})
		scores += fmt.Sprintf("%s,Student,%02d,,,0,0,%sT01:59:00Z,,,,%t,\n", user, n, day, team.Late)
		add("repository", fmt.Sprintf("players/player_%d/", n), team.Files)
		if n%2 == 0 {
			add("plain", name+".zip", Files{"": Zip(team.Files)})
		} else {
			add("plain", name+"/", team.Files)
		}
	}
	add("gradescope", "assignment_export/", Files{"submission_metadata.yml": metadata})
	add("classroom50", classroom, Files{"scores.csv": scores})
	add("repository", "", Files{"main.py": "print('the simulator')\n", "README.md": "# Simulator\n"})
	return d
}

// Gradebooks has Canvas's and Moodle's, by file name. Each lists one student who handed in nothing.
func Gradebooks(teams []Team, week int) Files {
	canvas := "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (311),Clock bot (312)\n    Points Possible,,,,,10.00,100.00\n"
	moodle := "\ufeffIdentifier,\"Full name\",Status,Grade,\"Maximum Grade\",\"Last modified (grade)\"\n"
	for i, team := range append(slices.Clone(teams), Team{Name: "Absent"}) {
		canvas += fmt.Sprintf("\"Student, %02d\",%d,%06[1]d,student%02[1]d,A,7.50,\n", i+1, 4001+i)
		moodle += fmt.Sprintf("\"Participant %d\",\"Team %s\",Submitted,,100.00,-\n", 5000*week+i+1, team.Name)
	}
	return Files{"canvas-gradebook.csv": canvas, "moodle-worksheet.csv": moodle}
}
