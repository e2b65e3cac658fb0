# GitLab 15.7. A change has one effect whether it is sent by a form, REST or GraphQL, and the form's names for its fields.
name: gitlab
url: ${GITLAB:-}
login:
  - goto: /users/sign_in
  - fill: {Username or email: "${STWAB_GITLAB_USER:-byteblaze}", Password: "${STWAB_GITLAB_PASSWORD:-hello1234}"}
  - click: Sign in
graphql: /api/graphql
effects:
  - {effect: project.create, request: POST /projects}
  - effect: project.create
    request: POST /api/v4/projects
    where: {visibility: &any {exists: true}}
    fields: &project
      {"project[name]": "{name}", "project[template_name]": "{template_name}", "project[visibility_level]": "{visibility}"}
  # A new project or group is private unless an administrator has changed the default.
  - effect: project.create
    request: POST /api/v4/projects
    where: &default {visibility: {exists: false}}
    fields: {<<: *project, "project[visibility_level]": private}
  - {effect: project.update, request: POST /*/*, where: {_method: &edit {exists: true, in: [patch, put]}}}
  - {effect: project.update, request: PUT /api/v4/projects/*, fields: *project}
  - {effect: project.star, request: POST /**/toggle_star*}

  - {effect: group.create, request: POST /groups}
  - effect: group.create
    request: POST /api/v4/groups
    where: {visibility: *any}
    fields: &group {"group[name]": "{name}", "group[visibility_level]": "{visibility}"}
  - {effect: group.create, request: POST /api/v4/groups, where: *default, fields: {<<: *group, "group[visibility_level]": private}}
  - {effect: group.update, request: POST /*, where: {_method: *edit}}
  - {effect: group.update, request: PUT /api/v4/groups/*, fields: *group}

  - {effect: member.create, request: POST /api/v4/*/*/members}
  - {effect: member.create, request: POST /api/v4/*/*/invitations}
  - {effect: member.create, request: POST /api/v4/*/*/share, fields: {access_level: "{group_access}"}}
  - {effect: member.update, request: PUT /api/v4/*/*/members/*}
  - {effect: member.update, request: PUT /api/v4/*/*/invitations/*}
  - effect: member.update
    request: PUT /**/-/project_members/*
    fields: {access_level: "{project_member.access_level}", expires_at: "{project_member.expires_at}"}
  - effect: member.update
    request: PUT /**/-/group_members/*
    fields: {access_level: "{group_member.access_level}", expires_at: "{group_member.expires_at}"}

  - {effect: milestone.create, request: POST /**/-/milestones}
  - {effect: milestone.create, request: POST /api/v4/*/*/milestones, fields: &start {"milestone[start_date]": "{start_date}"}}
  - {effect: milestone.update, request: PUT /**/-/milestones/*}
  - {effect: milestone.update, request: PATCH /**/-/milestones/*}
  - {effect: milestone.update, request: PUT /api/v4/*/*/milestones/*, fields: *start}

  - {effect: issue.create, request: POST /**/-/issues}
  - {effect: issue.create, request: POST /api/v4/*/*/issues, fields: &issue {"issue[confidential]": "{confidential}"}}
  - {effect: issue.create, mutation: createIssue, fields: &input {"issue[confidential]": "{input.confidential}"}}
  - {effect: issue.update, request: PUT /**/-/issues/*}
  - {effect: issue.update, request: PATCH /**/-/issues/*}
  - {effect: issue.update, request: PUT /api/v4/*/*/issues/*, fields: *issue}
  - {effect: issue.update, mutation: issueSet*, fields: *input}
  - {effect: issue.update, mutation: updateIssue, fields: *input}
  - {effect: issue.close, request: "* /**/-/issues/*", where: {issue.state_event: &close {exists: true, in: [close]}}}
  - {effect: issue.close, request: PUT /api/v4/*/*/issues/*, where: {state_event: *close}}
  - {effect: issue.close, mutation: updateIssue, where: {input.stateEvent: *close}}
  - {effect: issue.assign, request: PUT /**/-/issues/*, where: {issue.assignee_ids: *any, _method: {exists: false}}}
  # The edit form sends the assignees even if they are unchanged. The earlier ones are not known, which is a doubt.
  - {effect: issue.assign, request: "* /**/-/issues/*", where: {issue.assignee_ids: *any, _method: *edit, earlier assignees: others}}
  - {effect: issue.assign, request: PUT /api/v4/*/*/issues/*, where: {assignee_id: *any}}
  - {effect: issue.assign, request: PUT /api/v4/*/*/issues/*, where: {assignee_ids: *any}}
  - {effect: issue.assign, mutation: issueSetAssignees}

  - {effect: merge_request.create, request: POST /**/-/merge_requests}
  - effect: merge_request.create
    request: POST /api/v4/*/*/merge_requests
    fields: &merge
      {"merge_request[target_branch]": "{target_branch}", "merge_request[force_remove_source_branch]": "{remove_source_branch}"}
  - {effect: merge_request.update, request: PUT /**/-/merge_requests/*}
  - {effect: merge_request.update, request: PATCH /**/-/merge_requests/*}
  - {effect: merge_request.update, request: PUT /api/v4/*/*/merge_requests/*, fields: *merge}
  - {effect: merge_request.update, mutation: mergeRequestSet*}
  - {effect: merge_request.close, request: "* /**/-/merge_requests/*", where: {merge_request.state_event: *close}}
  - {effect: merge_request.close, request: PUT /api/v4/*/*/merge_requests/*, where: {state_event: *close}}
  - effect: merge_request.assign
    request: PUT /**/-/merge_requests/*
    where: {merge_request.assignee_ids: *any, _method: {exists: false}}
  - effect: merge_request.assign
    request: "* /**/-/merge_requests/*"
    where: {merge_request.assignee_ids: *any, _method: *edit, earlier assignees: others}
  - {effect: merge_request.assign, request: PUT /api/v4/*/*/merge_requests/*, where: {assignee_id: *any}}
  - {effect: merge_request.assign, request: PUT /api/v4/*/*/merge_requests/*, where: {assignee_ids: *any}}
  - {effect: merge_request.assign, mutation: mergeRequestSetAssignees}

  - {effect: branch.create, request: POST /**/-/branches}
  - {effect: branch.create, request: POST /api/v4/projects/*/repository/branches}
  - {effect: file.create, request: POST /**/-/create/**}
  - {effect: file.create, request: POST /api/v4/projects/*/repository/files/**}
  - {effect: file.update, request: POST /**/-/update/**}
  - {effect: file.update, request: PUT /api/v4/projects/*/repository/files/**}
  - {effect: file.update, request: &commit POST /api/v4/projects/*/repository/commits, fields: {content: "{actions.content}"}}
  - {effect: comment.create, request: POST /**/notes}
  - {effect: comment.create, mutation: createNote}
  - {effect: resource.delete, request: *commit, where: {actions.action: {exists: true, in: [delete]}}}
  - {effect: resource.delete, request: DELETE /**}
  - {effect: resource.delete, mutation: destroy*}
  - {effect: resource.delete, mutation: "*Delete"}
harmless:
  - request: POST /-/collect_events
  - request: POST /api/v4/usage_data/**
  - request: POST /**/preview_markdown
  - request: POST /**/-/preview/**
  - {socket: /-/cable, where: {command: {exists: true, in: [subscribe, unsubscribe]}}}
  # A closed banner and the order of a list are remembered for the user.
  - request: POST /**/*callouts
  - mutation: userCalloutCreate
  - mutation: userPreferencesUpdate
errors:
  - selector: ".flash-alert, #error_explanation"
  # A refused invitation has status 201 too.
  - {request: POST /api/v4/*/*/invitations, json: status, is: error}
